// util.debuglog: logging that NODE_DEBUG turns on, by section.

const process = () => require('../lib/process.js');

/** @param {string} section */
function isEnabled(section) {
  const wanted = (process().env.NODE_DEBUG ?? '').replace(/[|\\{}()[\]^$+?.]/g, '\\$&');
  return wanted !== '' && new RegExp(`^(?:${wanted.replaceAll('*', '.*').replaceAll(',', '|')})$`, 'i').test(section);
}

/** @param {string} section @param {(log: Function) => void} [onFirstUse] */
function debuglog(section, onFirstUse) {
  /** @type {boolean | undefined} */
  let enabled;
  /** @param {unknown[]} values */
  function log(...values) {
    const told = onFirstUse;
    onFirstUse = undefined;
    if (typeof told === 'function') told(log);
    if (!(enabled ??= isEnabled(section))) return;
    const text = require('../../format/inspect/format.js').formatList(values);
    process().stderr.write(`${section.toUpperCase()} ${process().pid}: ${text}\n`);
  }
  return Object.defineProperty(log, 'enabled', { get: () => (enabled ??= isEnabled(section)), enumerable: true });
}

module.exports = { debuglog };
