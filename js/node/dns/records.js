// Each type of record, in the shapes that Node gives it.

/** @param {string} text */
const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0)).buffer;

/** @param {string} names @returns {(fields: any[]) => Record<string, any>} */
const named = (names) => (fields) => Object.fromEntries(names.split(' ').map((name, index) => [name, fields[index]]));

/**
 * A type's `shape` makes a record of its own method's list, and `inAny` one of resolveAny()'s.
 * @typedef {object} RecordType
 * @property {number} code
 * @property {string} method What follows `resolve` in its name.
 * @property {(fields: any[]) => any} [shape]
 * @property {(fields: any[], ttl: number) => object} [inAny]
 */

/** @type {Pick<RecordType, 'inAny'>} */
const ADDRESS = { inAny: ([address], ttl) => ({ address, ttl }) };
/** @type {Pick<RecordType, 'inAny'>} */
const NAME = { inAny: ([value]) => ({ value }) };

/** In the order of resolveAny()'s list. @type {Record<string, RecordType>} */
const TYPES = {
  A: { code: 1, method: '4', ...ADDRESS },
  CNAME: { code: 5, method: 'Cname', ...NAME },
  AAAA: { code: 28, method: '6', ...ADDRESS },
  MX: { code: 15, method: 'Mx', shape: ([priority, exchange]) => ({ exchange, priority, type: 'MX' }) },
  NS: { code: 2, method: 'Ns', ...NAME },
  TXT: { code: 16, method: 'Txt', shape: (entries) => entries, inAny: (entries) => ({ entries }) },
  SRV: {
    code: 33,
    method: 'Srv',
    shape: ([priority, weight, port, name]) => ({ name, port, priority, weight, type: 'SRV' }),
  },
  PTR: { code: 12, method: 'Ptr', ...NAME },
  NAPTR: {
    code: 35,
    method: 'Naptr',
    shape: ([order, preference, ...rest]) => ({
      ...named('flags service regexp replacement')(rest),
      order,
      preference,
    }),
  },
  SOA: { code: 6, method: 'Soa', shape: named('nsname hostmaster serial refresh retry expire minttl') },
  TLSA: {
    code: 52,
    method: 'Tlsa',
    shape: ([certUsage, selector, match, data]) => ({ certUsage, selector, match, data: bytesOf(data) }),
  },
  CAA: { code: 257, method: 'Caa', shape: ([critical, tag, value]) => ({ critical, type: 'CAA', [tag]: value }) },
  ANY: { code: 255, method: 'Any' },
};

/** @param {DnsRecord[]} records */
function mixed(records) {
  return Object.entries(TYPES).flatMap(([type, { code, shape, inAny }]) =>
    records
      .filter((record) => record[0] === code)
      .map(([, ttl, ...fields]) => ({ ...(inAny ? inAny(fields, ttl) : shape?.(fields)), type })),
  );
}

/** What a query gives. @param {string} type @param {DnsRecord[]} records @param {boolean} withTtl */
function present(type, records, withTtl) {
  if (type === 'ANY') return mixed(records);
  const { shape, inAny } = TYPES[type];
  const list = records.map(([, ttl, ...fields]) => {
    if (shape) return shape(fields);
    return withTtl && inAny === ADDRESS.inAny ? inAny?.(fields, ttl) : fields[0];
  });
  return type === 'SOA' ? list[0] : list;
}

module.exports = { TYPES, present };
