// Node's `punycode`: RFC 3492. Unlike a URL's host, a name is not mapped or checked first.

const [BASE, MIN_THRESHOLD, MAX_THRESHOLD, SKEW, DAMP, FIRST_BIAS, FIRST_CODE] = [36, 1, 26, 38, 700, 72, 128];
const DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789';

/** @param {string} text */
const codesOf = (text) => Array.from(text, (character) => /** @type {number} */ (character.codePointAt(0)));
/** @param {number[]} codes */
const textOf = (codes) => Array.from(codes, (code) => String.fromCodePoint(code)).join('');
/** @param {number} weight @param {number} bias */
const thresholdAt = (weight, bias) => Math.max(MIN_THRESHOLD, Math.min(MAX_THRESHOLD, weight - bias));

/** @param {number} delta @param {number} count @param {boolean} first */
function biasAfter(delta, count, first) {
  const span = BASE - MIN_THRESHOLD;
  let scaled = Math.floor(delta / (first ? DAMP : 2));
  let bias = 0;
  for (scaled += Math.floor(scaled / count); scaled > (span * MAX_THRESHOLD) / 2; bias += BASE)
    scaled = Math.floor(scaled / span);
  return bias + Math.floor(((span + 1) * scaled) / (scaled + SKEW));
}

/** @param {string} text */
function encode(text) {
  const codes = codesOf(text);
  let output = textOf(codes.filter((code) => code < FIRST_CODE));
  const plain = output.length;
  if (plain) output += '-';
  let [done, delta, bias, reached] = [plain, 0, FIRST_BIAS, FIRST_CODE];
  for (const next of [...new Set(codes)].filter((code) => code >= FIRST_CODE).sort((a, b) => a - b)) {
    delta += (next - reached) * (done + 1);
    for (const code of codes) {
      if (code < next) delta++;
      if (code !== next) continue;
      let rest = delta;
      for (let weight = BASE, least; rest >= (least = thresholdAt(weight, bias)); weight += BASE) {
        output += DIGITS[least + ((rest - least) % (BASE - least))];
        rest = Math.floor((rest - least) / (BASE - least));
      }
      output += DIGITS[rest];
      bias = biasAfter(delta, done + 1, done++ === plain);
      delta = 0;
    }
    [delta, reached] = [delta + 1, next + 1];
  }
  return output;
}

/** @param {string} text */
function decode(text) {
  const plain = Math.max(0, text.lastIndexOf('-'));
  const codes = codesOf(text.slice(0, plain));
  if (codes.some((code) => code >= FIRST_CODE)) throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  let [code, place, bias] = [FIRST_CODE, 0, FIRST_BIAS];
  for (let at = plain && plain + 1; at < text.length;) {
    let delta = 0;
    for (let weight = BASE, scale = 1; ; weight += BASE) {
      const digit = at < text.length && text[at] < '\x80' ? DIGITS.indexOf(text[at++].toLowerCase()) : -1;
      if (digit < 0) throw new RangeError('Invalid input');
      if ((delta += digit * scale) >= 2 ** 31) throw new RangeError('Overflow: input needs wider integers to process');
      if (digit < thresholdAt(weight, bias)) break;
      scale *= BASE - thresholdAt(weight, bias);
    }
    const count = codes.length + 1;
    bias = biasAfter(delta, count, place === 0);
    code += Math.floor((place + delta) / count);
    place = (place + delta) % count;
    codes.splice(place++, 0, code);
  }
  return textOf(codes);
}

/** Of an e-mail address, only the domain changes. @param {(label: string) => string} convert @returns {(name: string) => string} */
const byLabel = (convert) => (name) => {
  const start = name.indexOf('@') + 1;
  const labels = name.slice(start).split(/[.\u3002\uff0e\uff61]/);
  return name.slice(0, start) + labels.map(convert).join('.');
};

module.exports = {
  version: '2.1.0',
  ucs2: { decode: codesOf, encode: textOf },
  decode,
  encode,
  toASCII: byLabel((label) => (/[^\0-~]/.test(label) ? `xn--${encode(label)}` : label)),
  toUnicode: byLabel((label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label)),
};
