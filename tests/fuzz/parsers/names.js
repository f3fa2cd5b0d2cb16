// The short texts that scripts pass to the library. Each is refused with its own error, or read. See engine.c.
(require, counters) => {
  const { decode } = require('webapi/encoding/codec.js');
  const { MIMEType } = require('node/lib/util.js');
  const { matchesGlob } = require('node/lib/path.js');
  const { SocketAddress } = require('node/lib/net.js');
  const { EventEmitter } = require('node/lib/events.js');
  const { emitKeypressEvents } = require('node/lib/readline.js');
  const punycode = require('node/lib/punycode.js');
  const edges = new Uint8Array(counters);

  /** What it writes must be read as the same. */
  const stable = (read) => (text) => {
    const written = read(text);
    if (read(written) !== written) throw new Error(`${written} changed`);
    return written;
  };

  function keysOf(text) {
    const terminal = new EventEmitter();
    let sequences = '';
    terminal.on('keypress', (_, key) => (sequences += key.sequence));
    emitKeypressEvents(terminal);
    terminal.emit('data', `${text}end`);
    if (sequences !== `${text}end`) throw new Error('keys were lost');
    return sequences;
  }

  /** Each with the test of a refusal. */
  const readers = [
    [stable((text) => `${new MIMEType(text)}`), (error) => error.code === 'ERR_INVALID_MIME_SYNTAX'],
    [stable((text) => `${new Intl.Locale(text)}`), (error) => error instanceof RangeError],
    [(text) => new Intl.DateTimeFormat(text).format(0), (error) => error instanceof RangeError],
    [(text) => new Intl.NumberFormat('en').format(text), () => false],
    [(text) => punycode.encode(punycode.decode(text)), (error) => error instanceof RangeError],
    [(text) => SocketAddress.parse(text)?.address, () => false],
    [(text) => matchesGlob('a/b.c', text), (error) => error instanceof RangeError],
    [keysOf, () => false],
  ];

  return (bytes) => {
    const text = decode(bytes, 'utf8');
    readers.forEach(([read, isRefusal], index) => {
      try {
        edges[index * 64 + (`${read(text)}`.length % 64)]++;
      } catch (error) {
        if (!isRefusal(error)) throw error;
      }
    });
  };
};
