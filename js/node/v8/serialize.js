// v8.serialize(): a value as the bytes that Node reads. writer.c has the commonest kinds, and this the rest.
const { className } = require('native:reflect');
const native = require('native:v8_writer');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { ERROR_TAGS, HOST_VIEW, REGEXP_FLAGS, TAG, VERSION, VIEWS } = require('./tags.js');

/** @param {unknown} value */
function refusal(value) {
  const shown =
    typeof value === 'object' ? `#<${className(value) === 'Proxy' ? 'Object' : className(value)}>` : String(value);
  return new Error(`${shown} could not be cloned.`);
}

/** @param {WireWriter} writer @param {bigint} number */
function writeBigInt(writer, number) {
  const hex = number ? (number < 0 ? -number : number).toString(16) : '';
  const bytes = Buffer.from(hex.padStart(16 * Math.ceil(hex.length / 16), '0'), 'hex').reverse();
  writer.varint(2 * bytes.length + Number(number < 0)).raw(bytes);
}

/** @param {WireWriter} writer @param {unknown[]} items @param {number} end */
function writeItems(writer, items, end) {
  for (const item of items) writer.value(item);
  writer.byte(end).varint(items.length);
}

/** @param {WireWriter} writer @param {Error} error */
function writeError(writer, error) {
  const [message, cause] = ['message', 'cause'].map((key) => Object.getOwnPropertyDescriptor(error, key));
  const [kind, { stack }] = [ERROR_TAGS[error.name], error];
  if (kind) writer.byte(kind);
  if (message && 'value' in message) writer.byte(TAG.message).value(`${message.value}`);
  if (typeof stack === 'string') writer.byte(TAG.stack).value(stack);
  if (cause && 'value' in cause) writer.byte(TAG.cause).value(cause.value);
  writer.byte(TAG.errorEnd);
}

/** @this {WireWriter} @param {any} value */
function writeOther(value) {
  if (typeof value === 'bigint') return writeBigInt(this.byte(TAG.bigint), value);
  if (typeof value !== 'object') throw refusal(value);
  const kind = className(value);
  switch (kind) {
    case 'Map':
      return writeItems(this.byte(TAG.map), [...Map.prototype.entries.call(value)].flat(), TAG.mapEnd);
    case 'Set':
      return writeItems(this.byte(TAG.set), [...Set.prototype.values.call(value)], TAG.setEnd);
    case 'Error':
      return writeError(this.byte(TAG.error), value);
    case 'Date':
      return this.byte(TAG.date).double(Date.prototype.getTime.call(value));
    case 'Boolean':
      return this.byte(Boolean.prototype.valueOf.call(value) ? TAG.trueObject : TAG.falseObject);
    case 'Number':
      return this.byte(TAG.numberObject).double(Number.prototype.valueOf.call(value));
    case 'BigInt':
      return writeBigInt(this.byte(TAG.bigintObject), BigInt.prototype.valueOf.call(value));
    case 'String':
      return this.byte(TAG.stringObject).value(String.prototype.valueOf.call(value));
    case 'RegExp':
      this.byte(TAG.regexp).value(`${value.source}`);
      return this.varint([...value.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
    case 'ArrayBuffer':
      this.byte(value.resizable ? TAG.resizable : TAG.buffer).varint(value.byteLength);
      if (value.resizable) this.varint(value.maxByteLength);
      return this.raw(new Uint8Array(value));
  }
  if (!VIEWS.includes(kind)) throw refusal(value);
  this.byte(TAG.host);
  if (this.isMessage) this.varint(HOST_VIEW);
  this.varint(VIEWS.indexOf(value.constructor === Buffer ? 'Buffer' : kind));
  return this.varint(value.byteLength).raw(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
}

/** @param {unknown} value @param {boolean} isMessage */
function write(value, isMessage) {
  const writer = native.open();
  writer.objects = [];
  writer.other = writeOther;
  writer.isMessage = isMessage;
  return new Bytes(writer.byte(TAG.version).varint(VERSION).value(value).take());
}

const serialize = (/** @type {unknown} */ value) => write(value, false);

module.exports = { serialize, write };
