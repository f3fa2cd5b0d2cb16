// A server's answer and its frames mean the same however they are cut up. See engine.c.
(require, counters) => {
  const { FrameReader } = require('webapi/websocket/frames.js');
  const { Handshake } = require('webapi/websocket/handshake.js');
  const edges = new Uint8Array(counters);

  function read(bytes, piece) {
    const events = [];
    let last = 0;
    const note = (kind, detail) => {
      edges[(last * 67 + kind) % edges.length]++;
      events.push(`${(last = kind)} ${detail}`);
    };
    const frames = new FrameReader(note, (code, reason) => note(code + reason.length, reason));
    const handshake = new Handshake([]);
    let answer;
    for (let at = 0; at < bytes.length; at += piece) {
      frames.add(bytes.slice(at, at + piece));
      answer ??= handshake.read(bytes.slice(at, at + piece));
    }
    if (answer) note(answer.problem.length, answer.problem);
    return events.join('\n');
  }

  return (bytes) => {
    if (read(bytes, bytes.length) !== read(bytes, 1 + (bytes.length % 5)))
      throw new Error('the cuts made a difference');
  };
};
