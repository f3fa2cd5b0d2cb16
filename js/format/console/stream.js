// Console output into one of Node's streams.

const ignore = () => {};

/** Logging must not bring a program down, so a failed write is dropped. @param {any} stream @param {string} text */
function writeQuietly(stream, text) {
  try {
    stream.write(text, (/** @type {unknown} */ error) => {
      if (error && stream.listenerCount('error') === 0) stream.once('error', ignore);
    });
  } catch (error) {
    if (error instanceof RangeError) throw error; // the stack is full
  }
}

module.exports = { writeQuietly };
