// The globals of every mode.
const { queueMicrotask } = require('native:host');
const { defineLazily } = require('../host/lazy.js');

Object.assign(globalThis, { queueMicrotask });
defineLazily(globalThis, {
  atob: () => require('./encoding/base64.js').atob,
  btoa: () => require('./encoding/base64.js').btoa,
  console: () => require('../format/console/global.js').console,
  crypto: () => require('./crypto/global.js').crypto,
  performance: () => require('./performance/global.js').performance,
  structuredClone: () => require('./clone/clone.js').structuredClone,
  AbortController: () => require('./events/abort.js').AbortController,
  AbortSignal: () => require('./events/abort.js').AbortSignal,
  Blob: () => require('./blob/blob.js').Blob,
  CloseEvent: () => require('./events/kinds.js').CloseEvent,
  Crypto: () => require('./crypto/global.js').Crypto,
  CryptoKey: () => require('./crypto/crypto-key.js').CryptoKey,
  CustomEvent: () => require('./events/event.js').CustomEvent,
  DOMException: () => require('./dom-exception.js').DOMException,
  ErrorEvent: () => require('./events/kinds.js').ErrorEvent,
  Event: () => require('./events/event.js').Event,
  EventTarget: () => require('./events/target.js').EventTarget,
  fetch: () => require('./fetch/fetch.js').fetch,
  File: () => require('./blob/blob.js').File,
  FormData: () => require('./fetch/form-data.js').FormData,
  Headers: () => require('./fetch/headers.js').Headers,
  MessageEvent: () => require('./events/kinds.js').MessageEvent,
  Performance: () => require('./performance/global.js').Performance,
  PerformanceEntry: () => require('./performance/entries.js').PerformanceEntry,
  PerformanceMark: () => require('./performance/entries.js').PerformanceMark,
  PerformanceMeasure: () => require('./performance/entries.js').PerformanceMeasure,
  PerformanceObserver: () => require('./performance/observer.js').PerformanceObserver,
  PerformanceObserverEntryList: () => require('./performance/observer.js').PerformanceObserverEntryList,
  Request: () => require('./fetch/request.js').Request,
  Response: () => require('./fetch/response.js').Response,
  SubtleCrypto: () => require('./crypto/subtle/subtle.js').SubtleCrypto,
  TextDecoder: () => require('./encoding/text.js').TextDecoder,
  TextEncoder: () => require('./encoding/text.js').TextEncoder,
  URL: () => require('./url/url.js').URL,
  URLSearchParams: () => require('./url/search-params.js').URLSearchParams,
  WebSocket: () => require('./websocket/websocket.js').WebSocket,
});
defineLazily(globalThis, require('./streams/classes.js'));
if (require('native:job').take) defineLazily(globalThis, { job: () => require('./job/global.js').job });
