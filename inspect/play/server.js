// `phased play`: serves the playground on loopback, and runs what is typed there with phased's own commands.
// phased runs this file itself. play.c gives it its arguments.
const { spawn } = require('node:child_process');
const { randomBytes, timingSafeEqual } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { json, text } = require('node:stream/consumers');

/**
 * What the page sends.
 * @typedef {object} Program
 * @property {string} name The file that the script stands for.
 * @property {string} script
 * @property {string} markup
 * @property {string[]} modes
 * @property {string[]} clicks
 * @property {boolean} [polyfill]
 * @property {string} [schedule]
 */

const MAX_REQUEST = 4 << 20;
const MAX_RUNNING = 8;
const [RUN_TIME, SEARCH_TIME] = ['2s', '4s'];
const EXIT_REFUSED = 2;

const [page, port, file, ...examples] = process.argv.slice(1);
const secret = randomBytes(16).toString('hex');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'phased-play-'));
/** @type {Set<import('node:child_process').ChildProcess>} */
const running = new Set();

class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {any} sent @returns {Program} */
function checkProgram(sent) {
  const { name, script, markup, modes, clicks, schedule = '' } = Object(sent);
  const texts = [modes, clicks].every(Array.isArray) && [name, script, markup, schedule, ...modes, ...clicks];
  if (!texts || texts.some((each) => typeof each !== 'string')) throw new Refusal(400, 'This is not a program.');
  return sent;
}

/**
 * Runs a command on the program, which it reads from its standard input. It is stopped if the page loses interest.
 * @param {string[]} command @param {Program} program @param {string} scratch @param {AbortSignal} signal
 */
async function run(command, { name, script, markup, clicks, polyfill }, scratch, signal) {
  if (running.size >= MAX_RUNNING) throw new Refusal(503, 'Too many programs are running; try again.');
  const isPage = !script.trim() && Boolean(markup.trim());
  const base = name.replace(/\.html?$/i, '');
  const options = [
    `--source-name=${isPage ? `${base.replace(/\.\w+$/, '')}.html` : base === name ? name : `${base}.js`}`,
  ];
  if (polyfill) options.push('--polyfill');
  if (!isPage && markup.trim()) {
    fs.writeFileSync(path.join(scratch, 'markup.html'), markup);
    options.push(`--html=${path.join(scratch, 'markup.html')}`);
  }
  const child = spawn(process.execPath, [...command, ...options, ...clicks.map((each) => `--click=${each}`), '-']);
  running.add(child);
  signal.addEventListener('abort', () => child.kill());
  try {
    child.stdin.on('error', () => {}).end(isPage ? markup : script);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return {
      stdout,
      refusal: status === EXIT_REFUSED ? stderr.replace(/^phased: |^Let it do so .*/gm, '') : undefined,
    };
  } finally {
    running.delete(child);
  }
}

/** @type {Record<string, (program: Program, scratch: string, signal: AbortSignal) => Promise<string>>} */
const actions = {
  /** Gives the offline page, of the modes or of a schedule. */
  async trace(program, scratch, signal) {
    const out = path.join(scratch, 'trace.html');
    const command = program.schedule
      ? ['run', `--schedule=${program.schedule}`]
      : ['compare', `--modes=${program.modes}`, '--no-search'];
    const { refusal } = await run([...command, `--timeout=${RUN_TIME}`, `--trace=${out}`], program, scratch, signal);
    const written = fs.existsSync(out) && fs.readFileSync(out, 'utf8');
    if (!written) throw new Refusal(422, refusal ?? 'The run was stopped.');
    return written;
  },
  /** Gives the report of `explore --json`. */
  async explore(program, scratch, signal) {
    const command = ['explore', `--mode=${program.modes[0]}`, `--timeout=${SEARCH_TIME}`, '--json'];
    const { stdout, refusal } = await run(command, program, scratch, signal);
    if (refusal) throw new Refusal(422, refusal);
    return stdout;
  },
};

function listFiles() {
  const files = [];
  if (file) files.push({ name: file, text: fs.readFileSync(file, 'utf8').replace(/^\ufeff/, '') });
  for (let i = 0; i < examples.length; i += 2) files.push({ name: examples[i], text: examples[i + 1] });
  return JSON.stringify(files);
}

/**
 * Returns what follows the secret in the request's path. The names of other sites may lead here, and their pages may
 * send requests here, so both are refused even with the secret.
 * @param {http.IncomingMessage} request
 */
function admit({ url = '', headers: { host = '', origin } }) {
  const [, given = '', rest] = /^\/([0-9a-f]{32})\/(\w*)(?:\?.*)?$/.exec(url) ?? [];
  const isLocal =
    /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/.test(host) && (!origin || origin === `http://${host}`);
  if (isLocal && given && timingSafeEqual(Buffer.from(given), Buffer.from(secret))) return rest;
  throw new Refusal(403, 'Open the link that `phased play` printed.');
}

/** @param {http.IncomingMessage} request @param {AbortSignal} signal @returns {Promise<[type: string, body: string]>} */
async function answer(request, signal) {
  const name = admit(request);
  if (request.method === 'GET' && name === '') return ['text/html', page];
  if (request.method === 'GET' && name === 'files') return ['application/json', listFiles()];
  if (request.method !== 'POST' || !Object.hasOwn(actions, name)) throw new Refusal(404, 'There is no such page.');
  if (!(Number(request.headers['content-length']) <= MAX_REQUEST))
    throw new Refusal(413, 'The program is longer than 4 MiB.');
  const program = checkProgram(await json(request).catch(() => {}));
  const scratch = fs.mkdtempSync(`${folder}/`);
  try {
    return ['text/plain', await actions[name](program, scratch, signal)];
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

const server = http.createServer(async (request, response) => {
  const interest = new AbortController();
  response.on('close', () => interest.abort());
  const [type, body] = await answer(request, interest.signal).catch((error) => {
    response.statusCode = error instanceof Refusal ? error.status : 500;
    response.setHeader('Connection', 'close');
    return ['text/plain', error.message];
  });
  response.setHeader('Content-Type', `${type}; charset=utf-8`);
  response.setHeader('Content-Security-Policy', "frame-ancestors 'none'");
  response.setHeader('Referrer-Policy', 'same-origin');
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('Cache-Control', 'no-store');
  response.end(body);
});

process.on('exit', () => {
  for (const child of running) child.kill();
  fs.rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
server.on('error', ({ message }) => {
  console.error(`phased: cannot open the playground: ${message}`);
  process.exit(EXIT_REFUSED);
});
server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}/${secret}/`);
  console.error(
    'Open that link, and keep it to yourself: whoever has it can run code as you. Ctrl-C ends the playground.',
  );
});
