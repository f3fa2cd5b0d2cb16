// Under compare and explore, a socket cannot reach another host. A request for one gets a socket with this handle,
// which hands it to the client behind fetch, so that it is mocked, recorded or refused just as fetch is.
const { send } = require('native:fetch');
const http = require('native:http_parser');
const { CLOSED, DATA, END } = require('native:net');
const { arrive, closing, inContext } = require('native:schedule');
const { encode } = require('../../webapi/encoding/codec.js');
const { Buffer } = require('../lib/buffer.js');
const { ACCEPTED, Socket } = require('../net/socket.js');

const RETURN_REDIRECTS = 1;
const [PROTOCOL_ERROR, CONNECTION_RESET, NOT_CONNECTED] = [-71, -104, -107];
/** These describe one connection, or a body that the client behind fetch frames and decodes by itself. */
const OWN_TO_REQUEST = /^(?:connection|keep-alive|host|content-length|transfer-encoding|expect|accept-encoding)$/i;
const OWN_TO_RESPONSE = /^(?:connection|keep-alive|content-length|transfer-encoding|content-encoding)$/i;

/** @param {string[]} fields @param {RegExp} pattern */
const without = (fields, pattern) => fields.filter((_, at) => !pattern.test(fields[at - (at % 2)]));

class Relay {
  /** @type {(event: number, value: unknown) => void} */
  #tell = () => {};
  #parser = http.open(false, 2 ** 30, http.LENIENT);
  /** @type {HttpHead | undefined} */
  #head;
  /** @type {Uint8Array[]} */
  #body = [];
  /** @type {import('native:fetch').Exchange | undefined} */
  #exchange;
  #isClosed = false;
  #origin;
  /** @type {any} */
  socket;

  /** @param {string} origin */
  constructor(origin) {
    this.#origin = origin;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    for (let event; (event = this.#parser.next(bytes)) !== http.PARSED_ALL;) {
      const end = this.#parser.offset();
      if (typeof event !== 'number') this.#begin(event);
      else if (event === http.PARSED_BODY) this.#body.push(bytes.slice(end - this.#parser.bodySize(), end));
      else if (event === http.PARSED_MESSAGE) this.#ask(/** @type {HttpHead} */ (this.#head));
      else return PROTOCOL_ERROR;
    }
    return 0;
  }

  /** @param {HttpHead} head */
  #begin(head) {
    this.#head = head;
    if (head[5] & http.HAS_EXPECT) arrive(() => this.#deliver('HTTP/1.1 100 Continue\r\n\r\n'));
  }

  /** @param {HttpHead} head */
  #ask([method, target, , , fields]) {
    const url = target.startsWith('/') ? this.#origin + target : target;
    const body = this.#body.length > 0 ? Buffer.concat(this.#body.splice(0)) : undefined;
    /** @param {any} error */
    const fail = (error) => this.socket.destroy(error?.cause ?? error);
    /** @param {import('native:fetch').Exchange} response */
    const answered = (response) => this.#gather(response, [], method);
    try {
      this.#exchange = send(url, method, without(fields, OWN_TO_REQUEST), body, RETURN_REDIRECTS, answered, fail);
    } catch (error) {
      fail(error);
    }
  }

  /**
   * The head needs the body's length. A body comes in several chunks, or breaks off, only through a fault.
   * @param {import('native:fetch').Exchange} response @param {Uint8Array[]} chunks @param {string} method
   */
  #gather(response, chunks, method) {
    response.read(
      (chunk) =>
        chunk ? this.#gather(response, [...chunks, chunk], method) : this.#answer(response, chunks, method, 0),
      () => this.#answer(response, chunks, method, CONNECTION_RESET),
    );
  }

  /** @param {import('native:fetch').Exchange} response @param {Uint8Array[]} chunks @param {string} method @param {number} error */
  #answer(response, chunks, method, error) {
    // Of a body that broke off, at least one byte is missing.
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, error ? 1 : 0);
    const length = method === 'HEAD' ? response.header('content-length') : size;
    const fields = [...without(response.rawHeaders, OWN_TO_RESPONSE), 'connection', 'close'];
    if (length != null && response.status !== 204) fields.push('content-length', `${length}`);
    const lines = fields.map((text, at) => (at % 2 ? `${text}\r\n` : `${text}: `)).join('');
    this.#exchange = undefined;
    this.#deliver(`HTTP/1.1 ${response.status} ${response.statusText}\r\n${lines}\r\n`, chunks[0]);
    const finish = () => {
      for (const chunk of chunks.slice(1)) this.#deliver('', chunk);
      if (!this.#isClosed) this.#tell(END, error);
    };
    if (error || chunks.length > 1) arrive(finish);
    else finish();
  }

  /** @param {string} head @param {Uint8Array} [body] */
  #deliver(head, body = new Uint8Array()) {
    if (!this.#isClosed) this.#tell(DATA, new Uint8Array(Buffer.concat([encode(head, 'latin1'), body])).buffer);
  }

  close() {
    this.#isClosed = true;
    this.#exchange?.abort(undefined);
    closing(() => this.#tell(CLOSED, 0));
    return 0;
  }

  /** @param {(event: number, value: unknown) => void} listener */
  report(listener) {
    this.#tell = inContext(listener);
  }

  // There is no connection to tune, to hold back or to shut down.
  resume = () => 0;
  pause = () => 0;
  ref = () => 0;
  set = () => 0;
  queued = () => 0;
  shutdown = () => NOT_CONNECTED;
  address = () => NOT_CONNECTED;
}

/** @param {string} protocol @param {Record<string, any>} options */
function relayedSocket(protocol, { host, port, timeout }) {
  const isUsual = Number(port) === (protocol === 'https:' ? 443 : 80);
  const relay = new Relay(`${protocol}//${host.includes(':') ? `[${host}]` : host}${isUsual ? '' : `:${port}`}`);
  relay.socket = Socket({ [ACCEPTED]: relay });
  return timeout ? relay.socket.setTimeout(timeout) : relay.socket;
}

module.exports = { relayedSocket };
