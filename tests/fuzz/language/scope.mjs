// What the code at one place of a random program may do, and which names it sees.

/** So few that they keep shadowing each other. */
export const VALUES = ['a', 'b', 'c', 'd'];
export const FUNCTIONS = ['f', 'g'];

export class Scope {
  /** The kind of each name that is declared here, and those whose declaration is still to come. */
  declared = new Map();
  pending = new Set();
  parent = null;
  depth = 0;
  /** Whether a `var` stops here. */
  holdsVars = true;
  /** The statements that can leave from here, such as `continue L1`. */
  jumps = ['return'];
  strict = false;
  async = false;
  generator = false;
  hasArguments = false;
  hasSuper = false;
  hasSuperCall = false;
  privates = [];

  inner(changes = {}) {
    const own = { declared: new Map(), pending: new Set(), parent: this, depth: this.depth + 1, holdsVars: false };
    return Object.assign(new Scope(), this, own, changes);
  }

  with(...jumps) {
    return this.inner({ jumps: [...this.jumps, ...jumps], depth: this.depth });
  }

  arrow(changes = {}) {
    return this.inner({ holdsVars: true, jumps: ['return'], async: false, generator: false, ...changes });
  }

  function(changes = {}) {
    return this.arrow({ hasArguments: true, hasSuper: false, hasSuperCall: false, ...changes });
  }

  owner(name) {
    return this.declared.has(name) ? this : this.parent?.owner(name);
  }

  isPending(name) {
    return this.owner(name)?.pending.has(name);
  }

  isConstant(name) {
    return /const|using/.test(this.owner(name)?.declared.get(name));
  }

  allowsVar(name) {
    const kind = this.declared.get(name);
    return (!kind || kind === 'parameter') && (this.holdsVars || this.parent.allowsVar(name));
  }
}
