// How far the page has loaded. It stands apart from the DOM, which a bare script may never need.

/** @typedef {import('native:records').Rec} Rec */

const progress = {
  readyState: 'loading',
  /** False for a bare script in an empty page. */
  hasMarkup: false,
  /** The document, once the DOM is loaded. @type {any} */
  document: undefined,
  /** The element of the classic script that is running. @type {() => Rec | null} */
  currentScript: () => null,
  /** @type {(name: string) => unknown} */
  elementNamed: () => undefined,
  /** Scripts on their way, which hold back `load`. */
  awaited: 0,
  /** Lets the loader go on. @type {(() => void) | undefined} */
  resume: undefined,
};

/** Call this when something that the loader may be waiting for has come. */
function wake() {
  const { resume } = progress;
  progress.resume = undefined;
  resume?.();
}

module.exports = { progress, wake };
