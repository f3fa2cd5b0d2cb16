// Parses language tags, and gives them the canonical form of UTS 35. ICU's C API has only the tables for that.
const native = require('native:intl');
const { cached } = require('./cache.js');

/**
 * @typedef {{language: string, script?: string, region?: string, variants: string[]}} Base
 * @typedef {Base & {attributes: string[], keywords: Map<string, string>, others: string[], privateUse?: string}} Tag
 */

const BASE = /^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*)$/;
const UNICODE = /^u((?:-[a-z\d]{3,8})*)((?:-[a-z\d][a-z](?:-[a-z\d]{3,8})*)*)$/;
const TRANSFORM = /^t(?:-(?![a-z]\d)(.+?))??((?:-[a-z]\d(?:-[a-z\d]{3,8})+)*)$/;
const MAX_LENGTH = 512;

/** @param {string} text such as "-a-b" */
const subtagsOf = (text) => text.split('-').slice(1);

/** @param {unknown[]} list */
const repeats = (list) => new Set(list).size < list.length;

/** @param {string} text @returns {Base | undefined} */
function parseBase(text) {
  const match = /^[\w-]*$/.test(text) && BASE.exec(text.toLowerCase());
  if (!match || repeats(subtagsOf(match[4]))) return undefined;
  const script = match[2] && match[2][0].toUpperCase() + match[2].slice(1);
  return { language: match[1], script, region: match[3]?.toUpperCase(), variants: subtagsOf(match[4]) };
}

/** Of two with one key, the first counts. @param {string} text such as "-ca-roc-kn" */
function parseKeywords(text) {
  const pairs = text.split(/-(?=..(?:-|$))/).slice(1);
  return new Map(pairs.reverse().map((pair) => [pair.slice(0, 2), pair.slice(3)]));
}

/** @param {Map<string, string>} keywords */
const printKeywords = (keywords) =>
  [...keywords.keys()].sort().map((key) => (keywords.get(key) ? `${key}-${keywords.get(key)}` : key));

/** @param {Base} base */
const printBase = ({ language, script, region, variants }) =>
  [language, script, region, ...variants].filter(Boolean).join('-');

/** The likeliest script and region are added, or else removed. @param {Base} base @param {boolean} add @returns {Base} */
function likely({ language, script, region, variants }, add) {
  let id = native.likelySubtags([language, script, region].filter(Boolean).join('_'), true);
  if (!add) id = native.likelySubtags(id, false);
  const found = parseBase(id.replace(/^(?=_|$)/, 'und').replaceAll('_', '-'));
  return { ...(found ?? { language, script, region }), variants };
}

/** Applies the first of CLDR's rules for languages that fits. @param {Base} base */
function replaceLanguage(base) {
  const { language, region, variants } = base;
  /** @type {[string, string | undefined, string[]][]} */
  const rules = [];
  for (const from of [language, 'und']) {
    for (let i = 1; i < variants.length; i++) rules.push([from, undefined, variants.slice(i - 1, i + 1)]);
    for (const variant of variants) rules.push([from, undefined, [variant]]);
    if (from !== 'und') rules.push([from, region, []], [from, undefined, []]);
  }
  for (const [from, place, used] of rules) {
    const replacement = native.alias('language', [from, place, ...used].filter(Boolean).join('_'));
    const to = replacement && parseBase(replacement.replaceAll('_', '-'));
    if (!to) continue;
    if (to.language !== 'und') base.language = to.language;
    base.script ??= to.script;
    base.region = place ? to.region : (region ?? to.region);
    base.variants = [...variants.filter((variant) => !used.includes(variant)), ...to.variants];
    return true;
  }
  return false;
}

/** @param {Base} base */
function canonicalizeBase(base) {
  base.variants.sort();
  for (let tries = base.variants.length + 2; tries && replaceLanguage(base);) tries--;
  base.script &&= native.alias('script', base.script) ?? base.script;
  const regions = base.region && native.alias('territory', base.region)?.split(' ');
  if (regions) {
    const usual = likely({ ...base, region: undefined }, true).region;
    base.region = regions.find((region) => region === usual) ?? regions[0];
  }
  const variants = base.variants.map((variant) => native.alias('variant', variant)?.toLowerCase() ?? variant);
  base.variants = [...new Set(variants)].sort();
  return base;
}

/** @param {string} key @param {string} type */
function canonicalType(key, type) {
  if (key === 'rg' || key === 'sd') {
    const place = native.alias('subdivision', type)?.split(' ')[0].toLowerCase() ?? type;
    return place.length === 2 ? `${place}zzzz` : place;
  }
  const canonical = type && native.keywordType(key, type, false).toLowerCase();
  return canonical === 'true' ? '' : canonical;
}

/** @param {string} text */
function canonicalTransform(text) {
  const match = TRANSFORM.exec(text);
  const source = match?.[1] && parseBase(match[1]);
  if (!match || (match[1] && !source)) return undefined;
  const fields = parseKeywords(match[2]);
  for (const [key, type] of fields) fields.set(key, canonicalType(key, type) || 'true');
  return ['t', ...(source ? [printBase(canonicalizeBase(source)).toLowerCase()] : []), ...printKeywords(fields)].join(
    '-',
  );
}

/** @param {string} text @returns {Tag | undefined} */
function parse(text) {
  if (text.length > MAX_LENGTH || !/^[a-z\d]{1,8}(-[a-z\d]{1,8})*$/i.test(text)) return undefined;
  const [, open, privateUse] = /** @type {string[]} */ (/^(.*?)(?:-(x-.+))?$/.exec(text.toLowerCase()));
  const [first, ...extensions] = open.split(/-(?=.(?:-|$))/);
  const base = parseBase(first);
  if (!base || repeats(extensions.map((extension) => extension[0]))) return undefined;
  /** @type {Tag} */
  const tag = { ...base, attributes: [], keywords: new Map(), others: [], privateUse };
  for (const extension of extensions) {
    if (extension.length === 1) return undefined;
    if (extension[0] === 'u') {
      const match = UNICODE.exec(extension);
      if (!match) return undefined;
      tag.attributes = [...new Set(subtagsOf(match[1]))].sort();
      tag.keywords = parseKeywords(match[2]);
    } else {
      const other = extension[0] === 't' ? canonicalTransform(extension) : extension;
      if (!other) return undefined;
      tag.others.push(other);
    }
  }
  return tag;
}

/** @param {Tag} tag */
function canonicalize(tag) {
  canonicalizeBase(tag);
  for (const [key, type] of tag.keywords) tag.keywords.set(key, canonicalType(key, type));
  return tag;
}

/** @param {Tag} tag */
function print(tag) {
  const unicode = [...tag.attributes, ...printKeywords(tag.keywords)];
  const extensions = unicode.length ? [...tag.others, `u-${unicode.join('-')}`] : [...tag.others];
  return [printBase(tag), ...extensions.sort(), tag.privateUse].filter(Boolean).join('-');
}

/** @param {string} text */
function parseOrThrow(text) {
  const tag = parse(text);
  if (!tag) throw new RangeError('Incorrect locale information provided');
  return tag;
}

const canonicalTag = cached((text) => {
  const tag = parse(text);
  if (!tag) throw new RangeError(`Invalid language tag: ${text}`);
  return print(canonicalize(tag));
});

module.exports = {
  canonicalize,
  canonicalizeBase,
  canonicalTag,
  canonicalType,
  likely,
  parse,
  parseBase,
  parseOrThrow,
  print,
  printBase,
};
