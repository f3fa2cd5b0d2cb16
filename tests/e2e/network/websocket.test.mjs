// The WebSocket client. The .out files are what Node 26 and Chromium printed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased, root } from '../support.mjs';
import { webSocketServer } from './websocket-server.mjs';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const parts = path.join(root, 'tests/scripts/tls/parts');
const identity = (name) => ({ key: read(`${parts}/${name}.key`), cert: read(`${parts}/${name}.pem`) });
const trusting = { NODE_EXTRA_CA_CERTS: `${parts}/ca.pem` };

function run(t, mode, source, env) {
  return phased(['run', '--mode', mode, path.join(folderWith(t, { 'main.js': source }), 'main.js')], { env });
}

for (const mode of ['node', 'browser']) {
  for (const secure of [false, true]) {
    test(`a WebSocket talks and fails as it should, in mode ${mode}${secure ? ', over TLS' : ''}`, async (t) => {
      const server = await webSocketServer(secure && identity('server'));
      const result = await run(t, mode, `const server = '${server}';${read('websocket-client.js')}`, trusting);
      assert.equal(result.stdout, read(`websocket-${mode}.out`), result.stderr);
    });
  }

  test(`a WebSocket refuses an unknown authority and another host's certificate, in mode ${mode}`, async (t) => {
    for (const [name, env] of [['server'], ['other', trusting]]) {
      const source = `const socket = new WebSocket('${await webSocketServer(identity(name))}');
        socket.onopen = socket.onerror = socket.onclose = (event) => console.log(event.type);`;
      assert.equal((await run(t, mode, source, env)).stdout, 'error\nclose\n');
    }
  });
}
