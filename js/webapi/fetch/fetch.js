// The fetch function.
const { isPlainUrl, send } = require('native:fetch');
const { Body } = require('./body.js');
const { forbidsBody, responseWith } = require('./response.js');

/** @typedef {import('./response.js').Response} Response */

/** @param {import('native:fetch').Exchange} exchange @param {string} method */
const responseFrom = (exchange, method) =>
  responseWith(exchange, method === 'HEAD' || forbidsBody(exchange.status) ? null : new Body(undefined, exchange));

/** @param {unknown} input @param {unknown} [init] @returns {Promise<Response>} */
function fetch(input, init = undefined) {
  return new Promise((resolve, reject) => {
    if (init !== undefined || typeof input !== 'string' || !isPlainUrl(input)) {
      require('./perform.js').perform(input, init, resolve, reject);
      return;
    }
    try {
      send(input, 'GET', undefined, undefined, 0, (exchange) => resolve(responseFrom(exchange, 'GET')), reject);
    } catch (error) {
      inTask(() => reject(error));
    }
  });
}

/** @param {() => void} callback */
function inTask(callback) {
  const { post, NETWORK } = require('native:schedule');
  return post(NETWORK, callback);
}

module.exports = { fetch, inTask, responseFrom };
