// The entry of the runtime in which the module of --mock answers requests.
const host = require('native:host');
const { encode, joinBytes } = require('../webapi/encoding/codec.js');
const { createLifecycle } = require('./process/entry.js');

require('./globals.js');
require('native:modules').onImport(() => require('./modules/esm.js').graph);

const { Request, Response } = /** @type {any} */ (globalThis);
const CONNECTION_RESET = -104;

/** @type {Promise<any> | undefined} */
let loaded;

/**
 * The layout of `struct ph_answer`.
 * @param {unknown[]} fields
 * @param {Uint8Array} body
 */
function pack(fields, body = new Uint8Array()) {
  return joinBytes(encode(fields.map((field) => `${String(field).replaceAll('\0', '')}\0`).join('')), body);
}

/** @param {unknown} error */
const describe = (error) => require('../format/stack.js').stackOf(Object(error));

/**
 * The answer's bytes, or what is wrong with the mock. A mock that throws is a network error.
 * @param {string} method @param {string} url @param {string[]} fields @param {Uint8Array | null} body
 */
async function ask(method, url, fields, body) {
  const { file } = host.options;
  let handler;
  try {
    loaded ??= host.evaluate('(url) => import(url)', file)(require('./modules/urls.js').toUrl(file));
    handler = (await loaded).default;
  } catch (error) {
    return `cannot be loaded: ${describe(error)}`;
  }
  if (typeof handler !== 'function') return 'needs a default export that takes a Request and returns a Response';

  try {
    const headers = fields.flatMap((name, i) => (i % 2 ? [] : [[name, fields[i + 1]]]));
    const response = await handler(new Request(url, { method, headers, body }));
    if (!(response instanceof Response)) return `returned no Response for ${method} ${url}`;
    if (response.type === 'error') return pack([CONNECTION_RESET, 'the mock answered with a network error']);
    const pairs = [...response.headers];
    const head = [0, '', response.status, response.statusText, url, 0, pairs.length, ...pairs.flat()];
    return pack(head, new Uint8Array(await response.arrayBuffer()));
  } catch (error) {
    return pack([CONNECTION_RESET, `the mock threw ${error}`]);
  }
}

module.exports = {
  ...createLifecycle({ main() {} }),
  /**
   * @param {(id: number, answer: Uint8Array | string) => void} respond
   * @param {number} id
   * @param {Parameters<typeof ask>} request
   */
  answer(respond, id, ...request) {
    ask(...request).then((answer) => respond(id, answer));
  },
};
