// explore --faults
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';
import { PRELUDE, assertOutcomes, explore, exploreScript } from './support.mjs';

const MOCK = { 'mock.mjs': "export default () => new Response('héllo');" };

/** Each outcome but `ordinary` must name a fault, and repeat in a replay. Returns the faults by output. */
async function faultsOf(t, source, ordinary, options = [], files = {}) {
  const cwd = folderWith(t, { 'main.js': PRELUDE + source, ...files });
  const { outcomes } = await explore(['--faults', '--depth', '1', ...options, 'main.js'], { cwd });
  assert.equal(outcomes[0].stdout.join(' '), ordinary);
  const faults = {};
  for (const { stdout, fault, schedule } of outcomes.slice(1, 10)) {
    assert.ok(fault, `${stdout}`);
    assert.deepEqual((await phased(['run', '--schedule', schedule, ...options, 'main.js'], { cwd })).lines, stdout);
    faults[stdout.join(' ')] = fault;
  }
  return faults;
}

/** Prints the chunks of a stream, and how it ended. */
const READ = `const read = (stream) => { const chunks = []; let ending = 'end';
  stream.on('data', (chunk) => chunks.push(chunk)).on('error', ({ code }) => (ending = code))
    .on('close', () => log(chunks.join('|'), ending)); };`;

test('a connection is refused or reset, and a message is cut in two', async (t) => {
  const source = `${READ}
    const server = net.createServer((socket) => socket.on('error', () => {}).end('héllo')).listen(80).unref();
    read(net.connect(80, '127.0.0.1'));`;
  assertOutcomes(await exploreScript(t, source), ['héllo end']);
  const data = 'data on the connection to 127.0.0.1:80 from main.js:5';
  assert.deepEqual(await faultsOf(t, source, 'héllo end'), {
    ' ECONNREFUSED': 'the connection to 127.0.0.1:80 from main.js:5 was refused (ECONNREFUSED)',
    ' ECONNRESET': `the connection was reset (ECONNRESET) before ${data} arrived`,
    'hé ECONNRESET': `the connection was reset (ECONNRESET) after 3 of the 6 bytes of ${data}`,
    'héllo ECONNRESET': `the connection was reset (ECONNRESET) after ${data} arrived`,
    'h|éllo end': `${data} arrived in two chunks, of 1 and 5 bytes`,
    'h\ufffd|\ufffdllo end': `${data} arrived in two chunks, of 2 and 4 bytes`,
    'hé|llo end': `${data} arrived in two chunks, of 3 and 3 bytes`,
    'héll|o end': `${data} arrived in two chunks, of 5 and 1 bytes`,
  });
});

const SERVER = `require('http').createServer((_, response) => { response.setHeader('connection', 'close'); response.write('héllo'); response.end(); }).listen(80).unref();`;
const FETCH = (url) => `(async () => { const chunks = []; let ending = 'end';
  try { for await (const chunk of (await fetch('${url}')).body) chunks.push(Buffer.from(chunk)); } catch (error) { ending = error.cause.code; }
  log(chunks.join('|'), ending); })();`;
const GET = (module, url) =>
  `${READ} require('${module}').get('${url}', read).on('error', function ({ code }) { if (!this.res) log('', code); });`;

for (const [name, source, options] of [
  ['fetch from an own server', SERVER + FETCH('http://127.0.0.1/'), []],
  ['http.get from an own server', SERVER + GET('http', 'http://127.0.0.1/'), []],
  ['fetch from a mock', FETCH('https://a.test/'), ['--mock', 'mock.mjs']],
  ['https.get from a mock', GET('https', 'https://a.test/'), ['--mock', 'mock.mjs']],
]) {
  test(`${name} meets each fault`, async (t) => {
    const faults = await faultsOf(t, source, 'héllo end', options, MOCK);
    assert.match(faults[' ECONNREFUSED'], /refused .*|was refused/);
    assert.match(faults[' ECONNRESET'], /was reset/);
    assert.match(faults['hé ECONNRESET'], /was reset .* after \d+ of the \d+ bytes of .*the response to GET/);
    assert.match(faults['h\ufffd|\ufffdllo end'], /the response to GET .* from main.js:\d arrived in two chunks/);
  });
}

test('TLS meets each fault', async (t) => {
  const source = `${READ} const tls = require('tls'), psk = Buffer.alloc(32);
    const both = { ciphers: 'PSK+HIGH', maxVersion: 'TLSv1.2' };
    tls.createServer({ ...both, pskCallback: () => psk }, (socket) => socket.on('error', () => {}).end('héllo')).listen(443).unref();
    read(tls.connect(443, '127.0.0.1', { ...both, checkServerIdentity() {}, pskCallback: () => ({ psk, identity: 'a' }) }));`;
  const faults = await faultsOf(t, source, 'héllo end');
  assert.match(faults[' ECONNREFUSED'], /to 127.0.0.1:443 from main.js:6 was refused/);
  assert.match(faults[' ECONNRESET'], /was reset/);
  assert.match(faults['hé|llo end'], /TLS connection from main.js:6 arrived in two chunks/);
});

test('a reset may come after the server has acted, so that a retry does it twice', async (t) => {
  const source = `let charges = 0;
    require('http').createServer((_, response) => { charges++; response.setHeader('connection', 'close'); response.end(); }).listen(80).unref();
    const pay = () => fetch('http://127.0.0.1/pay', { method: 'POST' });
    pay().catch(pay).then(() => log(charges));`;
  assert.match((await faultsOf(t, source, '1'))[2], /before the response to POST http:\/\/127.0.0.1\/pay/);
});

for (const [form, name] of [
  ["fs.writeFileSync('f', 'abcd')", 'writeFileSync'],
  ["await fs.promises.appendFile('f', 'abcd')", 'appendFile'],
  ["await Promise.all([fs.promises.writeFile('f', 'abcd'), fs.promises.stat('main.js')])", 'writeFile'],
  ["await fs.promises.copyFile('source', 'f')", 'copyFile'],
  ["await require('stream/promises').pipeline(['abcd'], fs.createWriteStream('f'))", '(open|write)'],
]) {
  test(`the disk fills during ${form}`, async (t) => {
    const source = `(async () => { let code = 'fine'; try { ${form}; } catch (error) { code = error.code; }
      log(code, fs.existsSync('f') ? fs.readFileSync('f', 'utf8') : 'absent'); })();`;
    const faults = await faultsOf(t, source, 'fine abcd', [], { source: 'abcd' });
    assert.deepEqual(Object.keys(faults).sort(), ['ENOSPC ', 'ENOSPC ab', 'ENOSPC absent']);
    for (const fault of Object.values(faults))
      assert.match(fault, new RegExp(`^the disk was full \\(ENOSPC\\) .*the ${name} of 'f' from main.js:1`));
  });
}

test('a run has one fault, in every order, and none in its output or in the mock', async (t) => {
  const source = `const seen = []; for (const name of 'ab') fs.mkdir(name, (error) => seen.push(error ? name + '!' : name));
    process.on('exit', () => fs.writeFileSync('/dev/stdout', seen.join('')));`;
  assertOutcomes(await exploreScript(t, source, ['--faults']), ['ab', 'a!b', 'ab!', 'ba', 'b!a', 'ba!']);
  const mock = "import fs from 'fs'; export default () => (fs.writeFileSync('log', 'x'), new Response(null));";
  const fetches = "fetch('https://a.test/').then(() => log('fine'), (error) => log(error.cause.code));";
  const report = await exploreScript(t, fetches, ['--faults', '--mock', 'mock.mjs'], { 'mock.mjs': mock });
  assertOutcomes(report, ['fine', 'ECONNREFUSED', 'ECONNRESET']);
});

test('what follows a fault is explored in every order, although the steps share nothing without it', async (t) => {
  const source = `let isClosed = false;
    fs.stat('main.js', () => (isClosed = true));
    fs.mkdir('a', (error) => { if (error && !isClosed) log('open'); else if (error) log('closed'); });`;
  assertOutcomes(await exploreScript(t, source, ['--faults']), ['', 'open', 'closed']);
});

test('a listener on the socket sees the end of a chunked body split', async (t) => {
  const source = `${SERVER} let last;
    require('http').get('http://127.0.0.1/', (response) => response.on('error', () => {}).on('end', () => log(last.length === 1)).resume())
      .on('error', () => {}).on('socket', (socket) => socket.prependListener('data', (chunk) => (last = chunk)));`;
  assert.match((await faultsOf(t, source, 'false')).true, /in two chunks, of \d+ and 1 bytes/);
});

test('what follows an upgrade is not called a response', async (t) => {
  const source = `require('http').createServer().on('upgrade', (_, socket) => {
      socket.on('error', () => {}).once('data', () => socket.end('ab')).write('HTTP/1.1 101 OK\\r\\nconnection: upgrade\\r\\nupgrade: x\\r\\n\\r\\n');
    }).listen(80).unref();
    require('http').get('http://127.0.0.1/', { headers: { connection: 'upgrade', upgrade: 'x' } }).on('error', () => {})
      .on('upgrade', (_, socket) => socket.on('error', () => {}).on('data', (chunk) => log(String(chunk))).write('?'));`;
  assert.match((await faultsOf(t, source, 'ab'))['a b'], /^data on the connection to 127.0.0.1:80 /);
});
