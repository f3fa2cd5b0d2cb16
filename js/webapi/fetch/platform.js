// Where Node and a browser fetch differently. These are Node's; a browser's scope replaces them.
const platform = {
  /** What a relative URL is resolved against. @returns {string | undefined} */
  baseUrl: () => undefined,
  /** The origin in an object URL, with what follows it. */
  blobOrigin: 'nodedata:',
  /** Waits to read what is already in memory. @returns {Promise<void> | void} */
  beforeReading() {},
  /** What `new FormData(form)` begins with. @type {(form: any, submitter: any) => any[]} */
  formEntries() {
    throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  },
};

module.exports = { platform };
