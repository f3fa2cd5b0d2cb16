// A list that keeps none of its members alive.

const SLACK = 16;

/**
 * The dead are dropped whenever the list has doubled. A FinalizationRegistry would not do: the engine sets its next
 * collection by the memory in use before the registry's callbacks have run, so memory would grow without end.
 * @template {object} T
 */
class WeakList {
  /** @type {WeakRef<T>[]} */
  #refs = [];
  #limit = SLACK;

  /** @param {T} member */
  add(member) {
    if (this.#refs.length >= this.#limit) {
      this.#refs = this.#refs.filter((ref) => ref.deref());
      this.#limit = 2 * this.#refs.length + SLACK;
    }
    this.#refs.push(new WeakRef(member));
  }

  /** Those still alive, in the order of adding. */
  members() {
    return this.#refs.flatMap((ref) => ref.deref() ?? []);
  }
}

module.exports = { WeakList };
