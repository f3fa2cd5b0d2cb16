// The globals of every mode.
const { queueMicrotask } = require('native:host');
const { defineLazily } = require('./lazy.js');

require('./stack/install.js');

Object.assign(globalThis, { queueMicrotask });
defineLazily(globalThis, {
  atob: () => require('./encoding/base64.js').atob,
  btoa: () => require('./encoding/base64.js').btoa,
  console: () => require('./console.js').console,
  AbortController: () => require('./events/abort.js').AbortController,
  AbortSignal: () => require('./events/abort.js').AbortSignal,
  CustomEvent: () => require('./events/event.js').CustomEvent,
  DOMException: () => require('./dom-exception.js').DOMException,
  ErrorEvent: () => require('./events/kinds.js').ErrorEvent,
  Event: () => require('./events/event.js').Event,
  EventTarget: () => require('./events/target.js').EventTarget,
  MessageEvent: () => require('./events/kinds.js').MessageEvent,
  TextDecoder: () => require('./encoding/text.js').TextDecoder,
  TextEncoder: () => require('./encoding/text.js').TextEncoder,
  URL: () => require('./url/url.js').URL,
  URLSearchParams: () => require('./url/search-params.js').URLSearchParams,
});
