// Any bytes are refused with an error, or give a value that can be written and read again. See engine.c.
(require) => {
  const { deserialize, serialize } = require('node/lib/v8.js');

  return (bytes) => {
    let value;
    try {
      value = deserialize(bytes);
    } catch (error) {
      if (error instanceof Error && !(error instanceof TypeError)) return;
      throw error;
    }
    deserialize(serialize(value));
  };
};
