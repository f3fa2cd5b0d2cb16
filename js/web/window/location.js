// The page's address. Only its fragment can change: a page never leaves.
const host = require('native:host');
const { post, DOM } = require('native:schedule');
const { fire } = require('../../webapi/events/target.js');
const { defineInterface, INTERNAL, refuseScripts } = require('../../webapi/interface.js');
const { percentDecode } = require('../../webapi/url/percent.js');
const { URL } = require('../../webapi/url/url.js');
const { ORIGIN, pageUrl, resolveUrl } = require('../page/address.js');

let url = new URL(pageUrl());

/** @param {string} target */
function stay(target) {
  host.write(2, `phased: a browser would now load ${resolveUrl(target) ?? 'another page'}; this page stays\n`);
}

/** @param {string} target */
function navigate(target) {
  const newURL =
    resolveUrl(target) ?? require('../exception.js').fail('SyntaxError', `'${target}' is not a valid URL.`);
  const oldURL = url.href;
  if (newURL.startsWith('javascript:')) {
    post(DOM, () => host.evaluate(percentDecode(newURL.slice('javascript:'.length)), '<link>'));
  } else if (!newURL.startsWith(`${oldURL.split('#')[0]}#`)) {
    stay(newURL);
  } else if (newURL !== oldURL) {
    url = new URL(newURL);
    const { HashChangeEvent } = require('../dom/input/events.js');
    post(DOM, () => fire(globalThis, new HashChangeEvent('hashchange', { oldURL, newURL })));
  }
}

class Location {
  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
  }
  get origin() {
    return ORIGIN;
  }
  /** @param {unknown} target */
  assign(target) {
    navigate(`${target}`);
  }
  /** @param {unknown} target */
  replace(target) {
    navigate(`${target}`);
  }
  reload() {
    stay(url.href);
  }
  toString() {
    return url.href;
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `Location ${url.href}`;
  }
}

for (const part of ['href', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
  Object.defineProperty(Location.prototype, part, {
    get: () => Reflect.get(url, part),
    set(value) {
      const text = part === 'hash' ? `${value}`.replace(/^#?/, '#') : `${value}`;
      navigate(part === 'href' ? text : Object.assign(new URL(url.href), { [part]: text }).href);
    },
    configurable: true,
  });
}
defineInterface(Location);

module.exports = { Location, location: new Location(INTERNAL), navigate, stay };
