// execFile(), which collects a child's output for a callback.
const { setTimeout } = require('native:node_timers');
const { codedError, describeErrno } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { spawn } = require('./child.js');
const { MAX_BUFFER, checkLimits, readExecFile } = require('./options.js');

/** Those of spawn()'s options that count here. */
const PASSED_ON = ['cwd', 'env', 'gid', 'shell', 'signal', 'uid', 'windowsHide', 'windowsVerbatimArguments'];

/**
 * Returns a function that gives what has come so far.
 * @param {any} stream
 * @param {string | null} encoding
 * @param {number} room In bytes.
 * @param {() => void} overflowed
 */
function collect(stream, encoding, room, overflowed) {
  /** @type {any[]} */
  const chunks = [];
  if (encoding) stream?.setEncoding(encoding);
  stream?.on('data', (/** @type {any} */ chunk) => {
    const size = typeof chunk === 'string' ? Buffer.byteLength(chunk, stream.readableEncoding) : chunk.length;
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    if ((room -= size) < 0) overflowed();
  });
  return () => (encoding || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/** @param {string} file @param {unknown} [givenArgs] @param {unknown} [givenOptions] @param {unknown} [givenCallback] */
function execFile(file, givenArgs, givenOptions, givenCallback) {
  const [args, options, callback] = readExecFile(givenArgs, givenOptions, givenCallback);
  const killSignal = checkLimits(options);
  const given = 'encoding' in options ? options.encoding : 'utf8';
  const encoding = Buffer.isEncoding(given) ? given : null;
  if (options.argv0 != null) require('./options.js').checkText(options.argv0, 'options.argv0');
  const child = spawn(file, args, Object.fromEntries(PASSED_ON.map((name) => [name, options[name]])));

  /** @type {any} */
  let failure;
  let done = false;
  const dropOutput = () => [child.stdout, child.stderr].forEach((stream) => stream?.destroy());
  let stopped = false;
  const stop = () => {
    stopped = true;
    dropOutput();
    child.kill(killSignal);
  };
  const timer = options.timeout ? setTimeout(stop, options.timeout) : undefined;
  const outputs = ['stdout', 'stderr'].map((name) =>
    collect(child[name], encoding, options.maxBuffer ?? MAX_BUFFER, () => {
      failure = codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      stop();
    }),
  );

  /** @param {number | null} [code] @param {string | null} [signal] */
  function conclude(code, signal) {
    if (done) return;
    done = true;
    timer?.close();
    if (!callback) return;
    const [stdout, stderr] = outputs.map((output) => output());
    if (!failure && code === 0) return callback(null, stdout, stderr);
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
      code: code && code < 0 ? describeErrno(code)[0] : code,
      killed: child.killed || stopped,
      signal,
    });
    failure.cmd = cmd;
    callback(failure, stdout, stderr);
  }

  return child.on('close', conclude).on('error', (/** @type {unknown} */ error) => {
    failure = error;
    dropOutput();
    conclude();
  });
}

module.exports = { execFile };
