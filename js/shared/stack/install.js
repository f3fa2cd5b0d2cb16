// Gives the error constructors V8's manners. The engine's own `stack` has no
// first line, and it calls a stack overflow an InternalError.
require('native:backtrace');

const global = /** @type {any} */ (globalThis);
const { construct, defineProperty, setPrototypeOf } = Reflect;
const EngineError = Error;

/** @param {object} target @param {string} key @param {unknown} value */
const define = (target, key, value) => defineProperty(target, key, { value, writable: true, configurable: true });

/** @type {typeof import('./capture.js') | undefined} */
let capture;

for (const kind of ['', 'Aggregate', 'Eval', 'Range', 'Reference', 'Syntax', 'Type', 'URI']) {
  const name = `${kind}Error`;
  const Engine = global[name];
  /** @type {any} */
  const Public = {
    /** @param {unknown[]} args */
    [name]: function (...args) {
      const maker = new.target ?? Public;
      const error = construct(Engine, args, maker);
      (capture ??= require('./capture.js')).restack(error, error.stack, maker);
      return error;
    },
  }[name];
  defineProperty(Public, 'length', { value: Engine.length });
  defineProperty(Public, 'prototype', { value: Engine.prototype, writable: false });
  if (kind) setPrototypeOf(Public, Error);
  Engine.prototype.constructor = global[name] = Public;
}

/** Every frame, as the engine lists them, whatever a script has done to `Error`. This function's own comes first. */
const engineFrames = () => new EngineError().stack ?? '';

/** @param {object} target @param {Function} [above] */
function captureStackTrace(target, above) {
  if (Object(target) !== target) throw new TypeError(`Invalid argument ${String(target)}`);
  (capture ??= require('./capture.js')).restack(target, new EngineError().stack, above);
}

define(Error, 'captureStackTrace', captureStackTrace);
if ('isError' in EngineError) define(Error, 'isError', EngineError.isError);
global.Error.stackTraceLimit = 10;

const overflow = global.InternalError.prototype;
setPrototypeOf(overflow, RangeError.prototype);
delete overflow.name;
delete overflow.constructor;
delete global.InternalError;

module.exports = { engineFrames, overflow };
