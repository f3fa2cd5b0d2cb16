// The frames that `Error.prepareStackTrace` receives. The engine tells a name and a place, no more.

class CallSite {
  #text;
  #name;
  #file;
  #line;
  #column;

  /** @param {string} text Such as `f (/a.js:1:2)`. */
  constructor(text) {
    const [, name, file, line, column] = /^(?:(.*?) \()?(.*?)(?::(\d+):(\d+))?\)?$/.exec(text) ?? [];
    this.#text = text;
    this.#name = name && !name.startsWith('<') ? name : null;
    this.#file = file;
    this.#line = line ? Number(line) : null;
    this.#column = column ? Number(column) : null;
  }

  getFunctionName() {
    return this.#name;
  }
  getFileName() {
    return this.isNative() ? undefined : this.#file;
  }
  getScriptNameOrSourceURL() {
    return this.getFileName();
  }
  getLineNumber() {
    return this.#line;
  }
  getColumnNumber() {
    return this.#column;
  }
  isNative() {
    return this.#file === 'native';
  }
  isEval() {
    return this.#file === '<input>';
  }
  toString() {
    return this.#text;
  }

  // What V8 answers for a plain call in strict mode.
  getThis() {
    return undefined;
  }
  getFunction() {
    return undefined;
  }
  getEvalOrigin() {
    return undefined;
  }
  getTypeName() {
    return null;
  }
  getMethodName() {
    return null;
  }
  isToplevel() {
    return true;
  }
  isConstructor() {
    return false;
  }
  isAsync() {
    return false;
  }
}

/** @param {string} lines */
const parseFrames = (lines) => Array.from(lines.matchAll(/^ {4}at (.*)$/gm), ([, text]) => new CallSite(text));

module.exports = { parseFrames };
