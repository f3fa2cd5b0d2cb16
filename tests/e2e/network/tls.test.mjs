// TLS under the tools, and the authorities that the environment names. tests/scripts/tls has the API itself.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased, root } from '../support.mjs';

const parts = path.join(root, 'tests/scripts/tls/parts');

function program(t, options) {
  const source = `const https = require('https');
    const { hear, identity, listen } = require('${parts}/common.js');
    const server = https.createServer(identity('server'), function serve(request, response) { response.end('answer'); });
    listen(server).then((place) => {
      const request = https.get({ ...place, agent: false, ...${options} }, async (response) => console.log(await hear(response)));
      request.on('error', (error) => console.log(error.code)).on('close', () => server.close());
    });`;
  return path.join(folderWith(t, { 'main.js': source }), 'main.js');
}

test("a script's own https server works under explore, compare and the virtual clock", async (t) => {
  const file = program(t, '{}');
  const explored = await phased(['explore', file]);
  assert.equal(explored.status, 0, explored.stdout + explored.stderr);
  assert.match(explored.stdout, /answer/);
  const compared = await phased(['compare', '--modes', 'node,node10', file]);
  assert.equal(compared.status, 0, compared.stdout + compared.stderr);
  assert.equal((await phased(['run', '--clock', 'virtual', file])).stdout, 'answer\n');
});

test("fetch reaches a script's own https server under the tools, at any port", async (t) => {
  const source = `const { identity } = require('${parts}/common.js');
    const server = require('https').createServer(identity('server'), (request, response) => response.end(request.method));
    server.listen(Number(process.argv[2]), '127.0.0.1', async () => {
      const response = await fetch('https://localhost:' + server.address().port, { method: 'POST' });
      console.log(await response.text());
      server.close();
    });`;
  const file = path.join(folderWith(t, { 'main.js': source }), 'main.js');
  const env = { NODE_EXTRA_CA_CERTS: `${parts}/ca.pem` };
  for (const port of ['0', '443']) {
    const run = await phased(['compare', '--modes', 'node,node10', file, '--', port], { env });
    assert.match(run.stdout, /POST +POST/, run.stderr);
  }
});

test('NODE_EXTRA_CA_CERTS adds an authority, unless a connection names its own', async (t) => {
  const env = { NODE_EXTRA_CA_CERTS: `${parts}/ca.pem` };
  const refused = 'UNABLE_TO_VERIFY_LEAF_SIGNATURE\n';
  const usual = program(t, '{ ca: undefined }');
  assert.equal((await phased(['run', usual], { env })).stdout, 'answer\n');
  assert.equal((await phased(['run', usual])).stdout, refused);
  // Here the server knows the root too, and sends it.
  const own = program(t, "{ ca: identity('stranger').cert }");
  assert.equal((await phased(['run', own], { env })).stdout, 'SELF_SIGNED_CERT_IN_CHAIN\n');
});
