// CryptoKey.
const { INTERNAL, defineInterface, refuseScripts } = require('../interface.js');
const { Key } = require('./keys.js');

/** @typedef {{key: Key, algorithm: Record<string, any>, extractable: boolean, usages: string[]}} Slots */

/** What a script cannot change; nothing for another value. @type {(value: any) => Slots | undefined} */
let slotsOf;

class CryptoKey {
  #slots;
  /** @type {Record<string, any> | undefined} */
  #algorithm;
  /** @type {string[] | undefined} */
  #usages;

  static {
    slotsOf = (value) => (Object(value) === value && #slots in value ? value.#slots : undefined);
  }

  /**
   * @param {unknown} [token]
   * @param {any} [slots]
   */
  constructor(token = undefined, slots = undefined) {
    refuseScripts(token);
    this.#slots = /** @type {Slots} */ (slots);
  }

  get type() {
    return own(this).key.type;
  }

  get extractable() {
    return own(this).extractable;
  }

  get algorithm() {
    const { algorithm } = own(this);
    const { hash, publicExponent } = algorithm;
    return (this.#algorithm ??= {
      ...algorithm,
      ...(hash && { hash: { ...hash } }),
      ...(publicExponent && { publicExponent: publicExponent.slice() }),
    });
  }

  get usages() {
    const { usages } = own(this);
    return (this.#usages ??= [...usages]);
  }
}

/** @param {unknown} self */
function own(self) {
  const slots = slotsOf(self);
  if (!slots) throw require('../../format/errors.js').invalidThis('CryptoKey');
  return slots;
}

/** @param {Slots} slots */
const newCryptoKey = (slots) => new CryptoKey(INTERNAL, slots);

/** For structuredClone(). @param {CryptoKey} cryptoKey */
function pack(cryptoKey) {
  const { key, ...rest } = own(cryptoKey);
  return [key.type, key.toBytes(), rest];
}

/** @param {Key['type']} type @param {Uint8Array} bytes @param {Omit<Slots, 'key'>} rest */
const unpack = (type, bytes, rest) => newCryptoKey({ key: Key.fromBytes(type, bytes), ...rest });

/** For deepStrictEqual(). @param {unknown} a @param {unknown} b */
function sameCryptoKey(a, b) {
  const [first, second] = [slotsOf(a), slotsOf(b)];
  if (!first || !second) return first === second;
  return first.key.equals(second.key) && JSON.stringify({ ...first, key: 0 }) === JSON.stringify({ ...second, key: 0 });
}

defineInterface(CryptoKey);
require('../events/show.js').showAs(CryptoKey, (/** @type {CryptoKey} */ self) => {
  const { key, extractable, algorithm, usages } = own(self);
  return { type: key.type, extractable, algorithm, usages };
});

module.exports = { CryptoKey, newCryptoKey, pack, sameCryptoKey, slotsOf, unpack };
