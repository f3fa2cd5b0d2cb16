// The base of the objects that scripts see. Its members are added by node.js, which needs this file.
const { isNode, wrap } = require('native:records');
const { platform } = require('../../../webapi/events/platform.js');
const { EventTarget } = require('../../../webapi/events/target.js');
const { refuseScripts } = require('../../../webapi/interface.js');

class Node extends EventTarget {
  /** @param {unknown} [key] @param {import('native:records').Rec} [record] */
  // @ts-expect-error: C makes the object, so there is no call to the base.
  constructor(key = undefined, record = undefined) {
    refuseScripts(key);
    return wrap(record, new.target.prototype);
  }
}

platform.isNode = isNode;

/**
 * Adds an object's getters and methods to each class.
 * @param {object & ThisType<any>} members
 * @param {Function[]} classes
 */
function mix(members, ...classes) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const Class of classes) Object.defineProperties(Class.prototype, descriptors);
}

module.exports = { Node, mix };
