// The names that a CommonJS file exports, read from its tokens: `import` needs them before it may run.
const { tokenizeCommonJs } = require('native:tokens');
const { stringOf } = require('../../modules/imports.js');

/** @param {string} token */
const nameOf = (token) => (/^[A-Za-z$_\x80-\uffff]/.test(token) ? token : undefined);

/** Reads forward from one token. */
class Reader {
  /** @param {Tokens} tokens @param {number} index */
  constructor(tokens, index) {
    this.tokens = tokens;
    this.index = index;
  }

  /** Passes over these tokens if they all come next, and returns whether they do. @param {string[]} expected */
  skip(...expected) {
    const found = expected.every((token, i) => this.tokens.at(this.index + i) === token);
    if (found) this.index += expected.length;
    return found;
  }

  /** Passes over the next token if `convert` makes something of it. @param {(token: string) => string | undefined} convert */
  take(convert) {
    const value = convert(this.tokens.at(this.index));
    if (value !== undefined) this.index++;
    return value;
  }

  /** The request of a call to `require`. */
  request() {
    const request = this.skip('require', '(') ? this.take(stringOf) : undefined;
    return request !== undefined && this.skip(')') ? request : undefined;
  }
}

/** `.name =` or `['name'] =`. @param {Reader} reader */
function assignedName(reader) {
  const dotted = reader.skip('.');
  const name = dotted ? reader.take(nameOf) : reader.skip('[') ? reader.take(stringOf) : undefined;
  return (dotted || reader.skip(']')) && reader.skip('=') ? name : undefined;
}

/** The rest of a getter that only returns `a`, `a.b` or `a['b']`, and of its descriptor. @param {Reader} reader */
function isPlainGetter(reader) {
  if (reader.skip(':', 'function')) reader.take(nameOf);
  if (!reader.skip('(', ')', '{', 'return') || !reader.take(nameOf)) return false;
  if (reader.skip('.')) reader.take(nameOf);
  else if (reader.skip('[') && (reader.take(stringOf) === undefined || !reader.skip(']'))) return false;
  reader.skip(';');
  return reader.skip('}', '}', ')') || reader.skip('}', ',', '}', ')');
}

/**
 * The rest of `defineProperty(exports, 'name', { value`. Any getter but a plain one may have effects, so its name is
 * no export.
 * @param {Reader} reader
 */
function definedName(reader) {
  const name = reader.skip(',') ? reader.take(stringOf) : undefined;
  if (name === undefined || !reader.skip(',', '{')) return undefined;
  if (!reader.skip('enumerable', ':', 'true', ',')) reader.skip('enumerable', ':', '!', '0', ',');
  return reader.skip('value') || (reader.skip('get') && isPlainGetter(reader)) ? name : undefined;
}

/**
 * The members of an object literal. Node reads on only past those whose value is a plain name.
 * @param {Reader} reader @param {string[]} names @param {string[]} requests
 */
function readMembers(reader, names, requests) {
  do {
    if (reader.skip('...')) {
      const request = reader.request();
      if (request !== undefined) requests.push(request);
      else reader.take(nameOf);
      continue;
    }
    const name = reader.take(nameOf) ?? reader.take(stringOf);
    if (name === undefined || (reader.skip(':') ? !reader.take(nameOf) : reader.take(nameOf))) return;
    names.push(name);
  } while (reader.skip(','));
}

/** The requests that TypeScript's, esbuild's and Babel's forms of `export *` pass on. @param {Tokens} tokens */
function starRequests(tokens) {
  const readers = [...tokens.find('__export'), ...tokens.find('__exportStar')]
    .map((at) => new Reader(tokens, at + 1))
    .filter((reader) => reader.skip('('));
  for (const at of tokens.find('__reExport')) {
    if (tokens.at(at + 3) === ',') readers.push(new Reader(tokens, at + 4));
  }
  for (const at of tokens.find('keys')) {
    const variable = tokens.at(at + 2);
    if (!new Reader(tokens, at + 1).skip('(', variable, ')', '.', 'forEach', '(', 'function')) continue;
    const declared = tokens.find(variable).find((use) => tokens.at(use + 1) === '=');
    const isWrapped = declared !== undefined && tokens.at(declared + 4) === 'require';
    if (declared !== undefined) readers.push(new Reader(tokens, declared + (isWrapped ? 4 : 2)));
  }
  return readers.flatMap((reader) => reader.request() ?? []);
}

/**
 * Its own names, and the requests whose names it passes on. Throws for a syntax error.
 * @param {string} source
 */
function scanExports(source) {
  const tokens = tokenizeCommonJs(source);
  /** @type {string[]} */
  const names = [];
  /** @type {string[]} */
  let passedOn = [];
  for (const at of tokens.find('exports')) {
    const ofModule = tokens.at(at - 1) === '.';
    if (ofModule && tokens.at(at - 2) !== 'module') continue;
    const isDefined = new Reader(tokens, at - (ofModule ? 4 : 2)).skip('defineProperty', '(');
    const reader = new Reader(tokens, at + 1);
    if (ofModule && reader.skip('=')) {
      const request = reader.request();
      if (request !== undefined) passedOn = [request];
      else if (reader.skip('{')) readMembers(reader, names, (passedOn = []));
      continue;
    }
    const name = isDefined ? definedName(reader) : assignedName(reader);
    if (name !== undefined) names.push(name);
  }
  return { names, passedOn: [...passedOn, ...starRequests(tokens)] };
}

module.exports = { scanExports };
