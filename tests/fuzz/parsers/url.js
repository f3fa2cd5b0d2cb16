// A URL that parses is written in a form that parses to itself. Further lines are a base, and a value for each setter.
// See engine.c.
(require) => {
  const { decode } = require('webapi/encoding/codec.js');
  const SETTERS = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'search', 'hash'];

  return (bytes) => {
    const [text, base, value] = decode(bytes, 'utf8').split('\n');
    const url = URL.parse(text, base || undefined);
    if (URL.canParse(text, base || undefined) !== (url !== null)) throw new Error('canParse() and parse() disagree');
    if (!url) return;
    if (new URL(url.href).href !== url.href) throw new Error(`${url.href} changed`);
    if (value === undefined) return;
    for (const name of SETTERS) {
      const copy = Object.assign(new URL(url), { [name]: value });
      if (!URL.canParse(copy.href) && copy.protocol !== 'file:') throw new Error(`${name} made ${copy.href}`);
    }
    url.pathname = value;
  };
};
