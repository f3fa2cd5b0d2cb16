// A selector is refused with a SyntaxError or for its depth, or else finds the elements that match it. See engine.c.
(require, counters) => {
  const box = document.createElement('div');
  box.innerHTML =
    '<p id=a class="b c" lang=en-GB>a<b></b><a href=x>b</a></p><ul><li><li class=b><input type=checkbox checked></ul><svg viewBox=0></svg>';
  const elements = [...box.querySelectorAll('*')];

  // The parser moves by sticky patterns, so two that match in a row stand for an edge.
  const edges = new Uint8Array(counters);
  const numbers = new Map();
  const { exec } = RegExp.prototype;
  let last;
  RegExp.prototype.exec = function (text) {
    const match = exec.call(this, text);
    if (match?.[0] && this.sticky) {
      if (!numbers.has(this.source)) numbers.set(this.source, numbers.size + 1);
      const number = numbers.get(this.source);
      edges[(last * 64 + number) % edges.length]++;
      last = number;
    }
    return match;
  };

  return (bytes) => {
    const text = require('webapi/encoding/codec.js').decode(bytes, 'utf8');
    last = 0;
    let found;
    try {
      found = [...box.querySelectorAll(text)];
    } catch (error) {
      if (error instanceof DOMException && error.name === 'SyntaxError') return;
      if (error instanceof RangeError && /limit of/.test(error.message)) return;
      throw error;
    }
    // :scope means another element to matches(), and an escape could spell it.
    if (/scope|\\/i.test(text)) return;
    if (elements.some((element) => element.matches(text) !== found.includes(element)))
      throw new Error('querySelectorAll() and matches() disagree');
  };
};
