// Runs a piece of script in phased, for the tests of fetch.
import assert from 'node:assert/strict';
import { phased } from '../support.mjs';

export const NO_AUTHORITIES = { SSL_CERT_FILE: '', SSL_CERT_DIR: '', CURL_CA_BUNDLE: '', NODE_EXTRA_CA_CERTS: '' };

export const wrap = (body) =>
  `(async () => { ${body} })().then(value => value, error => ({ threw: error.message, cause: error.cause?.code, why: error.cause?.message }))
     .then(value => console.log(JSON.stringify(value)))`;

/** What an async function with this body returns. */
export async function result(body, env, mode = 'node') {
  const run = await phased(['run', '--mode', mode, '-e', wrap(body)], { env: { ...NO_AUTHORITIES, ...env } });
  assert.equal(run.status, 0, run.stderr || run.signal);
  return JSON.parse(run.stdout);
}

export const PEAK_MB = `/VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1] / 1024`;
