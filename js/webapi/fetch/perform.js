// A fetch that has options, or a URL that needs parsing.
const { send } = require('native:fetch');
const { Body } = require('./body.js');
const { inTask, responseFrom } = require('./fetch.js');
const { wireHeaders } = require('./prepare.js');
const { isRemote, readRequest } = require('./request-state.js');
const { responseWith } = require('./response.js');

/** @typedef {import('native:fetch').Exchange} Exchange */
/** @typedef {import('./request-state.js').RequestState} RequestState */
/** @typedef {(value: any) => void} Settle */

/** @this {Exchange} @param {unknown} reason */
function whenAborted(reason) {
  this.abort(reason);
  this.onabort?.(reason);
}

/** @param {RequestState} request @param {Settle} resolve @param {Settle} reject */
function fetchRemote(request, resolve, reject) {
  const { url, method, headers, body, signal, settings } = request;
  const { dispatcher, redirect } = settings;
  if (dispatcher) throw require('../../format/errors.js').unsupported("fetch's dispatcher option");
  const stream = body?.data === undefined && body?.stream;
  /** @type {Settle | undefined} */
  let stopUpload;
  const exchange = send(
    url,
    method,
    wireHeaders(request),
    stream ? true : body?.data,
    redirect === 'manual' ? 1 : redirect === 'error' ? 2 : 0,
    (answered) => resolve(responseFrom(answered, method)),
    stream ? (error) => (reject(error), stopUpload?.(error)) : reject,
  );
  if (signal) require('../events/abort.js').dependOn(signal, Object.assign(exchange, { whenAborted }));
  if (stream)
    stopUpload = require('./body-stream.js').upload(exchange, stream, +(headers.get('content-length') ?? NaN));
}

/** @param {RequestState} request @param {Settle} resolve @param {Settle} reject */
function fetchLocal({ url, method, headers, signal }, resolve, reject) {
  const { head, bytes } = require('./local.js').answerLocally(url, method, headers);
  const forget = signal && require('../events/abort.js').onAbort(signal, () => reject(signal.reason));
  require('native:schedule').arrive(() => {
    forget?.();
    resolve(responseWith(head, method === 'HEAD' ? null : new Body(bytes)));
  });
}

/** Throws for bad arguments. @param {unknown} input @param {unknown} init @param {Settle} resolve @param {Settle} reject */
function perform(input, init, resolve, reject) {
  const request = readRequest(input, init);
  const { url, signal, settings } = request;
  if (signal?.aborted) {
    request.body?.stream?.cancel(signal.reason).catch(() => {});
    throw signal.reason;
  }
  /** @type {Settle} */
  const answer = settings.integrity
    ? (response) => resolve(require('./integrity.js').verified(response, settings.integrity))
    : resolve;
  try {
    (isRemote(url) ? fetchRemote : fetchLocal)(request, answer, reject);
  } catch (error) {
    inTask(() => reject(error));
  }
}

module.exports = { perform };
