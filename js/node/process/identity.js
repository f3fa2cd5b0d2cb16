// The user and the groups of the process.
const native = require('native:process_identity');
const { codedError, invalidArgType } = require('../../format/errors.js');
const { validateArray, validateUint32 } = require('../../format/validate.js');

/** @param {'User' | 'Group'} kind @param {unknown} given */
const unknown = (kind, given) =>
  codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', `${kind} identifier does not exist: ${given}`);

/** @param {unknown} given @param {string} name @returns {asserts given is string | number} */
function check(given, name) {
  if (typeof given === 'number') validateUint32(given, name);
  else if (typeof given !== 'string') throw invalidArgType(name, ['number', 'string'], given);
}

/** @param {'User' | 'Group'} kind @param {unknown} given A name or a number. @param {string} [name] */
function idOf(kind, given, name = 'id') {
  check(given, name);
  const id = typeof given === 'number' ? given : kind === 'User' ? native.userNamed(given) : native.groupNamed(given);
  if (id === undefined) throw unknown(kind, given);
  return id;
}

module.exports = {
  setuid: (/** @type {unknown} */ id) => native.setuid(idOf('User', id)),
  seteuid: (/** @type {unknown} */ id) => native.seteuid(idOf('User', id)),
  setgid: (/** @type {unknown} */ id) => native.setgid(idOf('Group', id)),
  setegid: (/** @type {unknown} */ id) => native.setegid(idOf('Group', id)),

  getgroups: () => [...new Set([...new Uint32Array(native.getGroups().buffer), require('native:process').ids()[5]])],

  /** @param {unknown[]} groups */
  setgroups(groups) {
    validateArray(groups, 'groups');
    native.setGroups(Uint32Array.from(groups, (group, i) => idOf('Group', group, `groups[${i}]`)));
  },

  /** @param {unknown} user @param {unknown} extraGroup */
  initgroups(user, extraGroup) {
    check(user, 'user');
    if (!native.initGroups(user, idOf('Group', extraGroup, 'extraGroup'))) throw unknown('User', user);
  },
};
