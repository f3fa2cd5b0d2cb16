// Nodes without children: text, comments and their kin.
const { defineInterface, INTERNAL } = require('../../../shared/interface.js');
const { insert, setData } = require('../tree/change.js');
const { TEXT, page, newComment, newNode, newText } = require('../tree/records.js');
const { fail } = require('../tree/rules.js');
const { childMembers } = require('./family.js');
const { Node } = require('./node.js');
const { mix, recordOf, wrap } = require('./wrap.js');

/** @param {unknown} node */
const dataOf = (node) => /** @type {string} */ (recordOf(node).data);

/** The data before, in and after a stretch. @param {unknown} node @param {number} offset @param {number} count */
function cut(node, offset, count) {
  const [data, start] = [dataOf(node), offset >>> 0];
  if (start > data.length)
    fail('IndexSizeError', `The offset ${start} is greater than the node's length (${data.length}).`);
  const end = start + (count >>> 0);
  return [data.slice(0, start), data.slice(start, end), data.slice(end)];
}

/** @param {unknown} node @param {number} offset @param {number} count @param {unknown} text */
function replaceData(node, offset, count, text) {
  const [before, , after] = cut(node, offset, count);
  setData(recordOf(node), `${before}${text}${after}`);
}

class CharacterData extends Node {
  get data() {
    return dataOf(this);
  }
  set data(value) {
    setData(recordOf(this), value === null ? '' : `${value}`);
  }
  get length() {
    return dataOf(this).length;
  }
  /** @param {number} offset @param {number} count */
  substringData(offset, count) {
    return cut(this, offset, count)[1];
  }
  /** @param {unknown} text */
  appendData(text) {
    setData(recordOf(this), `${dataOf(this)}${text}`);
  }
  /** @param {number} offset @param {unknown} text */
  insertData(offset, text) {
    replaceData(this, offset, 0, text);
  }
  /** @param {number} offset @param {number} count */
  deleteData(offset, count) {
    replaceData(this, offset, count, '');
  }
  /** @param {number} offset @param {number} count @param {unknown} text */
  replaceData(offset, count, text) {
    replaceData(this, offset, count, text);
  }
}

class Text extends CharacterData {
  constructor(data = '') {
    super(INTERNAL, newText(page, `${data}`));
  }
  get wholeText() {
    let node = recordOf(this);
    while (node.prev?.type === TEXT) node = node.prev;
    let text = node.data;
    for (; node.next?.type === TEXT; node = node.next) text += `${node.next.data}`;
    return text;
  }
  /** @param {number} offset */
  splitText(offset) {
    const node = recordOf(this);
    const [before, , after] = cut(this, offset, 0);
    const rest = newNode(node.doc, node.type, node.name, after);
    setData(node, before);
    if (node.parent) insert(node.parent, rest, node.next);
    return wrap(rest);
  }
}

class Comment extends CharacterData {
  constructor(data = '') {
    super(INTERNAL, newComment(page, `${data}`));
  }
}

class ProcessingInstruction extends CharacterData {
  get target() {
    return recordOf(this).name;
  }
}

class DocumentType extends Node {
  get name() {
    return recordOf(this).name;
  }
  get publicId() {
    return recordOf(this).state?.publicId;
  }
  get systemId() {
    return recordOf(this).state?.systemId;
  }
}

mix(childMembers, CharacterData, DocumentType);
for (const Class of [CharacterData, Text, Comment, ProcessingInstruction, DocumentType]) defineInterface(Class);

module.exports = { CharacterData, Text, Comment, ProcessingInstruction, DocumentType };
