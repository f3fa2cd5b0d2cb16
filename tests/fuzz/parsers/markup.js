// Any markup is parsed or refused for a limit, and no tag loses its name. See engine.c.
(require) => {
  const { decode } = require('webapi/encoding/codec.js');
  const IMPLIED = ['tbody', 'tr', 'colgroup', 'img'];

  return (bytes) => {
    const text = decode(bytes, 'latin1');
    const box = document.createElement('div');
    try {
      box.innerHTML = text;
    } catch (error) {
      if (error instanceof RangeError && /limit of/.test(error.message)) return;
      throw error;
    }
    for (const { localName } of box.querySelectorAll('*')) {
      const isWritten = text.replaceAll('\0', '\ufffd').toLowerCase().includes(localName.toLowerCase());
      if (!localName || !(isWritten || IMPLIED.includes(localName))) throw new Error(`<${localName}> was made up`);
    }
  };
};
