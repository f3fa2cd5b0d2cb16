// `for await` over an Interface's lines.

const MOST_WAITING = 1024;

/** Pauses the input while many lines wait. @param {any} reader @returns {AsyncIterableIterator<string>} */
function linesOf(reader) {
  /** Lines that nobody has asked for start at `taken`. @type {string[]} */
  const lines = [];
  /** @type {PromiseWithResolvers<IteratorResult<string>>[]} */
  const requests = [];
  let taken = 0;
  let held = false;
  let over = Boolean(reader.closed);
  /** @type {unknown} */
  let failure;

  /** @param {string} value */
  function onLine(value) {
    if (requests.length) requests.shift()?.resolve({ value, done: false });
    else if (lines.push(value) - taken > MOST_WAITING && !held) {
      held = true;
      reader.pause();
    }
  }

  function take() {
    const line = lines[taken++];
    if (taken < lines.length) return line;
    lines.length = taken = 0;
    if (held && !over) reader.resume();
    held = false;
    return line;
  }

  /** @param {unknown} [error] */
  function stop(error) {
    over = true;
    reader.off('line', onLine).off('close', stop).off('error', stop);
    if (error && requests.length) requests.shift()?.reject(error);
    else failure ??= error;
    for (const request of requests.splice(0)) request.resolve({ value: undefined, done: true });
  }

  reader.on('line', onLine).on('close', stop).on('error', stop);
  return {
    next() {
      if (taken < lines.length) return Promise.resolve({ value: take(), done: false });
      /** @type {PromiseWithResolvers<IteratorResult<string>>} */
      const request = Promise.withResolvers();
      requests.push(request);
      const error = failure;
      failure = undefined;
      if (over) stop(error);
      return request.promise;
    },
    async return() {
      stop();
      return { value: undefined, done: true };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

module.exports = { linesOf };
