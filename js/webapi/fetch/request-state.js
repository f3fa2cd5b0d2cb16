// What the arguments of `fetch` and `new Request` come to.
const { isPlainUrl, isToken } = require('native:fetch');
const { HeaderList, byteString } = require('./header-list.js');

/**
 * @typedef {object} RequestState
 * @property {string} url
 * @property {string} method
 * @property {HeaderList} headers
 * @property {import('./body.js').Body | null} body
 * @property {import('../events/abort.js').AbortSignal | null} signal
 * @property {Record<string, any>} settings The other options that were given. It is never changed.
 */

/** @type {Record<string, string[] | undefined>} */
const CHOICES = {
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  credentials: ['omit', 'same-origin', 'include'],
  duplex: ['half'],
  mode: ['same-origin', 'no-cors', 'cors'],
  priority: ['high', 'low', 'auto'],
  redirect: ['follow', 'manual', 'error'],
};
const NO_SETTINGS = Object.freeze({});
const USUAL_METHODS = ['GET', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS'];

/** Nothing if it is invalid. @param {string} text */
function parseUrl(text) {
  const { parse } = require('native:url');
  const base = require('./platform.js').platform.baseUrl();
  return parse(text, base === undefined ? undefined : parse(base));
}

/** @param {string} text @param {boolean} [mayHaveCredentials] */
function absoluteUrl(text, mayHaveCredentials = false) {
  if (isPlainUrl(text)) return text;
  const url = parseUrl(text);
  if (!url) {
    const cause = Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: text });
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
  if ((url.username || url.password) && !mayHaveCredentials) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${text}`);
  }
  return url.href;
}

/** @param {string} url Absolute. */
const isRemote = (url) => url.startsWith('http:') || url.startsWith('https:');

/** @param {unknown} given */
function checkMethod(given) {
  const method = `${given}`;
  const upper = method.toUpperCase();
  if (method === upper && USUAL_METHODS.includes(upper)) return upper;
  if (!isToken(byteString(method))) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (['CONNECT', 'TRACE', 'TRACK'].includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return USUAL_METHODS.includes(upper) ? upper : method;
}

/** @param {string} key @param {unknown} value */
function checkSetting(key, value) {
  if (key === 'keepalive') return Boolean(value);
  if (key === 'dispatcher') return value;
  const text = `${value}`;
  if (key === 'referrer') return text && absoluteUrl(text, true);
  if (CHOICES[key]?.includes(text) === false) {
    throw new TypeError(
      `RequestInit.${key}: ${text} is not an accepted type. Expected one of ${CHOICES[key].join(', ')}.`,
    );
  }
  return text;
}

const SETTINGS = [...Object.keys(CHOICES), 'dispatcher', 'integrity', 'keepalive', 'referrer', 'referrerPolicy'];

/** @param {any} init @param {Record<string, any>} settings */
function readSettings(init, settings) {
  for (let i = 0; i < SETTINGS.length; i++) {
    const key = SETTINGS[i];
    const value = init[key];
    if (value !== undefined) settings = { ...settings, [key]: checkSetting(key, value) };
  }
  return settings;
}

/** @param {any} input @param {any} [init] @returns {RequestState} */
function readRequest(input, init) {
  /** @type {RequestState | undefined} */
  const from = input?.[Symbol.toStringTag] === 'Request' ? require('./request.js').stateOf(input) : undefined;
  const url = from?.url ?? absoluteUrl(`${input}`);
  init ??= NO_SETTINGS;
  if (Object(init) !== init)
    throw new TypeError(`RequestInit: Expected ${init} to be one of: Null, Undefined, Object.`);
  const { body: given, headers: fields, method: verb, signal = from?.signal ?? null } = init;
  const settings = readSettings(init, from?.settings ?? NO_SETTINGS);
  const method = verb === undefined ? (from?.method ?? 'GET') : checkMethod(verb);
  if (signal !== null && !require('../events/abort.js').isAbortSignal(signal)) {
    throw new TypeError(`RequestInit: Expected signal ("${signal}") to be an instance of AbortSignal.`);
  }
  const headers = fields === undefined ? (from?.headers.clone() ?? new HeaderList()) : new HeaderList().fill(fields);

  if ((given != null || from?.body) && (method === 'GET' || method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  let body = null;
  if (given != null) {
    const extracted = require('./body.js').extractBody(given);
    body = extracted[0];
    headers.suggest('content-type', extracted[1]);
    if (body.stream && init.duplex === undefined) {
      throw new TypeError('RequestInit: duplex option is required when sending a body.');
    }
  } else if (from?.body) {
    if (from.body.unusable) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    }
    body = from.body.move();
  }
  return { url, method, headers, body, signal, settings };
}

module.exports = { absoluteUrl, checkMethod, isRemote, parseUrl, readRequest };
