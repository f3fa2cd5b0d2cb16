// What Node does with the rejections that a drain leaves unhandled.
const host = require('native:host');
const { swapContext } = require('native:schedule');
const { contexts, takeUnhandled, takeHandledLate, markReported } = require('../../host/rejections.js');
const { emit, setExitCode, uncaught } = require('./lifecycle.js');

/** The numbers by which warnings name them. @type {WeakMap<Promise<unknown>, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {string} message @param {string} name @param {string} [code] */
const warn = (message, name, code) => require('./warnings.js').emitWarning(message, name, code);

/** @param {any} reason */
const isErrorLike = (reason) => typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');

/** Calls no `toString` of the script's. @param {unknown} reason */
function describe(reason) {
  if (typeof reason !== 'object' || reason === null) return String(reason);
  const { toString, constructor } = reason;
  const plain = toString === Object.prototype.toString && constructor?.name;
  return plain ? `#<${plain}>` : Object.prototype.toString.call(reason);
}

const CAUSES =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

const ADVICE =
  'To terminate the node process on unhandled promise rejection, use the CLI flag `--unhandled-rejections=strict` ' +
  '(see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode).';

/** @param {unknown} reason */
function raise(reason) {
  if (isErrorLike(reason)) return uncaught(reason, 'unhandledRejection');
  const error = new Error(`${CAUSES} The promise rejected with the reason "${describe(reason)}".`);
  Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
  error.stack = String(error);
  return uncaught(error, 'unhandledRejection');
}

/** @param {any} reason @param {number} id */
function warnOnly(reason, id) {
  const name = 'UnhandledPromiseRejectionWarning';
  warn(isErrorLike(reason) ? require('../../format/stack.js').stackOf(reason) : describe(reason), name);
  warn(`Unhandled promise rejection. ${CAUSES} ${ADVICE} (rejection id: ${id})`, name);
}

/**
 * By Node's `--unhandled-rejections`. Each is told whether a listener heard of the rejection.
 * @type {Record<string, (reason: unknown, id: number, heard: boolean) => void>}
 */
const POLICIES = {
  throw: (reason, _, heard) => heard || raise(reason),
  warn: warnOnly,
  none() {},
  'warn-with-error-code'(reason, id, heard) {
    if (heard) return;
    warnOnly(reason, id);
    setExitCode(1);
  },
  node10: (reason, id, heard) => heard || warnOnly(reason, id),
  strict: (reason, id, heard) => heard || warnOnly(reason, id),
};

const asked = require('./node-options.js').valuesOf('--unhandled-rejections').at(-1);
const policy = POLICIES[asked ?? host.options.mode] ?? POLICIES.throw;

function judge() {
  for (const promise of takeHandledLate()) {
    if (emit('rejectionHandled', promise)) continue;
    const message = `Promise rejection was handled asynchronously (rejection id: ${ids.get(promise)})`;
    warn(message, 'PromiseRejectionHandledWarning');
  }
  for (const promise of takeUnhandled()) {
    // Only Node 10 spares one that a listener has given a handler meanwhile.
    if (!markReported(promise) && host.options.mode === 'node10') continue;
    const reason = host.promiseResult(promise);
    ids.set(promise, ++lastId);
    const outer = swapContext(contexts.get(promise));
    if (policy === POLICIES.strict) raise(reason);
    const heard = emit('unhandledRejection', reason, promise);
    if (!heard) host.noteUnhandled(reason);
    policy(reason, lastId, heard);
    swapContext(outer);
  }
}

module.exports = { judge };
