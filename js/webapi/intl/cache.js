// Opening one of ICU's formatters costs as much as using it a hundred times, so they are kept.

const MAX_ENTRIES = 256;

/**
 * Remembers what `make` gives for each key. Only the key may decide the result; `detail` saves taking it apart.
 * @template T
 * @param {(key: string, detail?: any) => T} make
 * @returns {(key: string, detail?: any) => T}
 */
function cached(make) {
  const entries = new Map();
  return (key, detail) => {
    let value = entries.get(key);
    if (value === undefined) {
      value = make(key, detail);
      if (entries.size === MAX_ENTRIES) entries.delete(entries.keys().next().value);
      entries.set(key, value);
    }
    return value;
  };
}

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {T} */
  let value;
  return () => (value ??= make());
}

module.exports = { cached, once };
