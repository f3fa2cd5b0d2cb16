// Questions about any stream: ours, a library's copy of an old Node's, or a web stream.
// Most answer null for something that cannot say.

/** @typedef {(stream: any, strict?: boolean) => boolean | null} Question */

/** @type {Question} */
const isNodeStream = (it) =>
  Boolean(
    it &&
    (it._readableState ||
      it._writableState ||
      (typeof it.on === 'function' && (typeof it.write === 'function' || typeof it.pipe === 'function'))),
  );

/** @type {Question} */
const isReadableLike = (it, strict) =>
  typeof it?.pipe === 'function' &&
  typeof it.on === 'function' &&
  (!strict || (typeof it.pause === 'function' && typeof it.resume === 'function')) &&
  (!it._writableState || (Boolean(it._readableState) && it._readableState.readable !== false));

/** @type {Question} */
const isWritableLike = (it) =>
  typeof it?.write === 'function' &&
  typeof it.on === 'function' &&
  (!it._readableState || it._writableState?.writable !== false);

/** @type {Question} */
const isWebReadable = (it) => typeof it?.getReader === 'function' && !isNodeStream(it);
/** @type {Question} */
const isWebWritable = (it) => typeof it?.getWriter === 'function' && !isNodeStream(it);
/** @type {Question} */
const isWebPair = (it) => typeof it?.readable === 'object' && typeof it.writable === 'object' && !isNodeStream(it);
/** @type {Question} */
const isWebStream = (it) => isWebReadable(it) || isWebWritable(it) || isWebPair(it);

/** @type {Question} */
const isAsyncIterable = (it) => typeof it?.[Symbol.asyncIterator] === 'function';
/** @type {Question} */
const isIterable = (it) => isAsyncIterable(it) || typeof it?.[Symbol.iterator] === 'function';

/** @param {any} it */
const stateOf = (it) => it._writableState || it._readableState;

/** @type {Question} */
const isDestroyed = (it) => (isNodeStream(it) ? Boolean(it.destroyed || stateOf(it)?.destroyed) : null);

/** @type {Question} */
function readFinished(it, strict = true) {
  if (!isReadableLike(it)) return null;
  const state = it._readableState;
  if (!state || state.errored) return false;
  if (typeof state.endEmitted !== 'boolean') return null;
  return state.endEmitted || (!strict && state.ended === true && state.length === 0);
}

/** @type {Question} */
function writeFinished(it, strict = true) {
  if (!isWritableLike(it)) return null;
  const state = it._writableState;
  if (it.writableFinished === true) return true;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (!strict && state.ended === true && state.length === 0);
}

/** @type {Question} */
function isReadable(it) {
  if (typeof it?.readable !== 'boolean') return null;
  return !isDestroyed(it) && isReadableLike(it) && it.readable && !readFinished(it);
}

/** @type {Question} */
function isWritable(it) {
  if (typeof it?.writable !== 'boolean') return null;
  const ended = it.writableEnded === true || (!it._writableState?.errored && it._writableState?.ended);
  return !isDestroyed(it) && isWritableLike(it) && it.writable && !ended;
}

/** @type {Question} */
const isClosed = (it) =>
  typeof it.closed === 'boolean' ? it.closed : Boolean(it._writableState?.closed || it._readableState?.closed);

/** @param {any} it */
const readError = (it) => it.readableErrored || it._readableState?.errored;
/** @param {any} it */
const writeError = (it) => it.writableErrored || it._writableState?.errored;

/** @type {Question} */
const isErrored = (it) => Boolean(it && (readError(it) || writeError(it) || stateOf(it)?.errorEmitted));
/** @type {Question} */
const isDisturbed = (it) => Boolean(it?.readableDidRead || it?.readableAborted);

/** @type {Question} */
function willEmitClose(it) {
  const state = stateOf(it);
  return state ? Boolean(state.autoDestroy && state.emitClose && state.closed === false) : isServerResponse(it);
}

/** @type {Question} */
const isServerResponse = (it) => typeof it._sent100 === 'boolean' && typeof it._closed === 'boolean';
/** @type {Question} */
const isServerRequest = (it) => typeof it._dumped === 'boolean' && it.req?.upgradeOrConnect === undefined;
/** @type {Question} */
const isClientRequest = (it) => Boolean(it?.setHeader) && typeof it.abort === 'function';

module.exports = {
  isReadableLike,
  isWritableLike,
  isAsyncIterable,
  isClientRequest,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isNodeStream,
  isReadable,
  isServerRequest,
  isWebPair,
  isWebReadable,
  isWebStream,
  isWebWritable,
  isWritable,
  readError,
  readFinished,
  stateOf,
  willEmitClose,
  writeError,
  writeFinished,
};
