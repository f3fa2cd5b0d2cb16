// Nodes without children: text, comments and their kin.
const { insert, setData } = require('native:changes');
const { attribute, page, recordOf, wrap } = require('native:records');
const { defineInterface, INTERNAL } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { TEXT, newComment, newText } = require('../tree/nodes.js');
const { mix } = require('./base.js');
const { childMembers } = require('./family.js');
const { Node } = require('./node.js');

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
  setData(node, `${before}${text}${after}`);
}

class CharacterData extends Node {
  get data() {
    return dataOf(this);
  }
  set data(value) {
    setData(this, value === null ? '' : value);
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
    setData(this, `${dataOf(this)}${text}`);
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
    let text = `${node.data}`;
    for (; node.next?.type === TEXT; node = node.next) text += `${node.next.data}`;
    return text;
  }
  /** @param {number} offset */
  splitText(offset) {
    const node = recordOf(this);
    const [before, , after] = cut(this, offset, 0);
    const rest = newText(node, after);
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
    return attribute(this, 'publicId');
  }
  get systemId() {
    return attribute(this, 'systemId');
  }
}

mix(childMembers, CharacterData, DocumentType);
for (const Class of [CharacterData, Text, Comment, ProcessingInstruction, DocumentType]) defineInterface(Class);

module.exports = { CharacterData, Text, Comment, ProcessingInstruction, DocumentType };
