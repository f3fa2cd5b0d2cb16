// Between a change and those who watch for it.

/** What the change in hand is, for a trace. */
const cause = {
  /** Whether the parser is making it, and not a script. */
  parsing: false,
  /** What to call a change to an attribute, such as `style.color = red`. @type {string | undefined} */
  summary: undefined,
};

/** Told of each copy that is made, once there is a need. @type {{follow?: (copy: import('native:records').Rec) => void}} */
const copied = {};

/** Called from C, as a change ends. @param {{wake(): void}[]} owners */
function wakeAll(owners) {
  for (let i = 0; i < owners.length; i++) owners[i].wake();
}

module.exports = { cause, copied, wakeAll };
