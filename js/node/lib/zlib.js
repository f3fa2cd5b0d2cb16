// node:zlib.
const native = require('native:compression');
const { invalidArgType } = require('../../format/errors.js');
const { validateFunction, validateUint32 } = require('../../format/validate.js');
const { defineLazily } = require('../../host/lazy.js');
const { codes, constants } = require('../zlib/constants.js');
const { KINDS, openCodec, settingsOf } = require('../zlib/options.js');
const { inputOf, limitOf, outputOf } = require('../zlib/whole.js');

/** @param {unknown} data @param {number} [value] */
function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  validateUint32(value, 'value');
  return native.crc32(inputOf(data), value);
}

/** @type {Record<string, any>} */
const zlib = { crc32 };

/** A class, its `create` function, and its two functions for whole buffers. @param {string} name @param {import('../zlib/options.js').Kind} kind */
function define(name, kind) {
  /** @type {any} */
  let Stream;
  const streamClass = () => (Stream ??= require('../zlib/stream.js').classOf(name, kind));
  const verb = name[0].toLowerCase() + name.slice(1);

  /** @param {import('../zlib/options.js').Settings} settings @param {any} options @param {number} size @param {CodecOutcome} outcome */
  function resultOf(settings, options, size, outcome) {
    const buffer = outputOf(settings, outcome);
    if (!options?.info) return buffer;
    const engine = Object.assign(new (streamClass())(options), { bytesWritten: size - outcome[1] });
    engine.close();
    return { buffer, engine };
  }

  defineLazily(zlib, { [name]: streamClass }, true);
  Object.assign(zlib, {
    /** @param {unknown} buffer @param {any} options @param {any} callback */
    [verb](buffer, options, callback) {
      if (typeof options === 'function') [options, callback] = [undefined, options];
      const settings = settingsOf(kind, options);
      validateFunction(callback, 'callback');
      const input = inputOf(buffer);
      const { byteLength } = input;
      const codec = openCodec(settings, options);
      codec.start(input, settings.finishFlush, limitOf(settings), (outcome) => {
        codec.close();
        let result;
        try {
          result = resultOf(settings, options, byteLength, outcome);
        } catch (error) {
          return callback(error);
        }
        callback(null, result);
      });
    },
    /** @param {unknown} buffer @param {any} [options] */
    [`${verb}Sync`](buffer, options) {
      const settings = settingsOf(kind, options);
      const input = inputOf(buffer);
      const outcome = openCodec(settings, options).run(input, settings.finishFlush, limitOf(settings));
      return resultOf(settings, options, input.byteLength, outcome);
    },
    [`create${name}`]: (/** @type {unknown} */ options) => new (streamClass())(options),
  });
}

for (const name in KINDS) define(name, KINDS[name]);
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
// Older programs look for the constants on the module itself.
for (const name in constants)
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });

module.exports = zlib;
