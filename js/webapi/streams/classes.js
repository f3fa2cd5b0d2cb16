// Every class of the Streams standard, as makers for defineLazily().
module.exports = {
  ByteLengthQueuingStrategy: () => require('./strategies.js').ByteLengthQueuingStrategy,
  CountQueuingStrategy: () => require('./strategies.js').CountQueuingStrategy,
  ReadableByteStreamController: () => require('./byte-source.js').ReadableByteStreamController,
  ReadableStream: () => require('./readable.js').ReadableStream,
  ReadableStreamBYOBReader: () => require('./readable.js').ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest: () => require('./byte-source.js').ReadableStreamBYOBRequest,
  ReadableStreamDefaultController: () => require('./value-source.js').ReadableStreamDefaultController,
  ReadableStreamDefaultReader: () => require('./readable.js').ReadableStreamDefaultReader,
  TextDecoderStream: () => require('./text.js').TextDecoderStream,
  TextEncoderStream: () => require('./text.js').TextEncoderStream,
  TransformStream: () => require('./transform.js').TransformStream,
  TransformStreamDefaultController: () => require('./transform.js').TransformStreamDefaultController,
  WritableStream: () => require('./writable.js').WritableStream,
  WritableStreamDefaultController: () => require('./writable.js').WritableStreamDefaultController,
  WritableStreamDefaultWriter: () => require('./writable.js').WritableStreamDefaultWriter,
};
