import { test } from 'node:test';
import { assertOutcomes, exploreScript } from './support.mjs';

test("a script's UDP ports are private, and a datagram may come late", async (t) => {
  const source = `
    const socket = require('dgram').createSocket('udp4', (bytes) => (log(String(bytes)), socket.close()));
    socket.bind(8125, () => (socket.send('datagram', 8125), setTimeout(log, 5, 'timer')));`;
  assertOutcomes(await exploreScript(t, source), ['datagram timer', 'timer datagram']);
});
