// The source maps that compiled JavaScript names in a comment, and stacks that go by them.
const host = require('native:host');
const { invalidArgType } = require('../../format/errors.js');
const { validateBoolean, validateObject } = require('../../format/validate.js');
const { toPath, toUrl } = require('./urls.js');

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** The numbers of one segment. @param {string} text */
function numbersOf(text) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const character of text) {
    const digit = DIGITS.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = shift = 0;
  }
  return numbers;
}

/** In the order of the generated code. @param {any} map @param {number} firstLine @param {number} firstColumn @returns {any[]} */
function entriesOf(map, firstLine, firstColumn) {
  if (map.sections) {
    return map.sections.flatMap((/** @type {any} */ { map, offset }) => entriesOf(map, offset.line, offset.column));
  }
  const sums = [0, 0, 0, 0, 0];
  return `${map.mappings}`.split(';').flatMap((line, row) => {
    sums[0] = row ? 0 : firstColumn;
    const entries = (line ? line.split(',') : []).map(numbersOf).map((steps) => {
      steps.forEach((step, i) => (sums[i] += step));
      const isMapped = steps.length > 3;
      return {
        generatedLine: firstLine + row,
        generatedColumn: sums[0],
        originalSource: isMapped ? map.sources[sums[1]] : undefined,
        originalLine: isMapped ? sums[2] : undefined,
        originalColumn: isMapped ? sums[3] : undefined,
        name: steps.length > 4 ? map.names?.[sums[4]] : undefined,
      };
    });
    return entries.sort((a, b) => a.generatedColumn - b.generatedColumn);
  });
}

class SourceMap {
  #payload;
  #entries;

  /** @param {any} payload */
  constructor(payload) {
    if (typeof payload !== 'object' || payload === null) throw invalidArgType('payload', 'Object', payload);
    this.#payload = JSON.stringify(payload);
    this.#entries = entriesOf(payload, 0, 0);
  }

  get payload() {
    return JSON.parse(this.#payload);
  }

  /** Both count from 0. @param {number} line @param {number} column */
  findEntry(line, column) {
    let [after, end] = [0, this.#entries.length];
    while (after < end) {
      const middle = (after + end) >>> 1;
      const { generatedLine, generatedColumn } = this.#entries[middle];
      if ((generatedLine - line || generatedColumn - column) <= 0) after = middle + 1;
      else end = middle;
    }
    return { ...this.#entries[after - 1] };
  }

  /** Both count from 1. @param {number} line @param {number} column */
  findOrigin(line, column) {
    const entry = this.findEntry(line - 1, column - 1);
    if (entry.originalSource === undefined) return {};
    const lineNumber = entry.originalLine + line - entry.generatedLine;
    const columnNumber = entry.originalColumn + column - entry.generatedColumn;
    return { name: entry.name, fileName: entry.originalSource, lineNumber, columnNumber };
  }
}

const support = { enabled: false, nodeModules: false, generatedCode: false };
/** @type {Map<string, SourceMap | undefined>} */
const maps = new Map();

/** @param {string} file */
function readMap(file) {
  const { URL } = require('../../webapi/url/url.js');
  const named = require('../../modules/imports.js').sourceMapUrlOf(host.readText(file));
  if (!named) return undefined;
  const inline = /^data:.*?;base64,(.*)/.exec(named)?.[1];
  const url = inline ? toUrl(file) : new URL(named, toUrl(file)).href;
  const { decode, encode } = require('../../webapi/encoding/codec.js');
  const map = JSON.parse(inline ? decode(encode(inline, 'base64')) : host.readText(toPath(url)));
  const sources = map.sources?.map(
    (/** @type {string} */ source) => new URL((map.sourceRoot ?? '') + source, url).href,
  );
  return new SourceMap({ ...map, sources, sourceRoot: '' });
}

/** Nothing while source maps are off. @param {string} name A path or a file: URL. */
function findSourceMap(name) {
  if (!support.enabled || !/^(?:\/|file:)/.test(name)) return undefined;
  const file = name[0] === '/' ? name : toPath(name);
  if (!support.nodeModules && file.includes('/node_modules/')) return undefined;
  try {
    if (!maps.has(file)) maps.set(file, readMap(file));
  } catch {
    maps.set(file, undefined); // A map that is missing or broken leaves the stack as it is.
  }
  return maps.get(file);
}

/** @param {any} site */
function describe(site) {
  const [file, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  const {
    originalSource: source,
    originalLine,
    originalColumn,
  } = findSourceMap(file ?? '')?.findEntry(line - 1, column - 1) ?? {};
  if (source === undefined) return `${site}`;
  const place = `${source.startsWith('file:') ? toPath(source) : source}:${originalLine + 1}:${originalColumn + 1}`;
  return `${site}`.replace(`${file}:${line}:${column}`, () => place);
}

/** @param {Error} error @param {unknown[]} sites */
const prepareStackTrace = (error, sites) =>
  [Error.prototype.toString.call(error), ...sites.map(describe)].join('\n    at ');

/** A function that the program has given as Error.prepareStackTrace stays. @param {boolean} enabled @param {any} [options] */
function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  Object.assign(support, { enabled, nodeModules });
  if (enabled) Object(Error).prepareStackTrace ??= prepareStackTrace;
}

const getSourceMapsSupport = () => Object.freeze({ __proto__: null, ...support });

module.exports = { SourceMap, findSourceMap, getSourceMapsSupport, setSourceMapsSupport };
