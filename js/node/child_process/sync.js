// spawnSync(), execFileSync() and execSync().
const native = require('native:child_process');
const { codedError, errnoError, invalidArgType } = require('../../format/errors.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const process = require('../lib/process.js');
const {
  MAX_BUFFER,
  checkLimits,
  commandOf,
  describeEnding,
  readExec,
  readExecFile,
  readSpawn,
} = require('./options.js');
const { readStdio } = require('./stdio.js');

/** @param {any} input @param {string | undefined} encoding */
function bytesOf(input, encoding) {
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw invalidArgType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [given] */
function spawnSync(file, args, given) {
  const options = readSpawn(file, args, given);
  const killSignal = checkLimits(options);
  const encoding = options.encoding && options.encoding !== 'buffer' ? options.encoding : undefined;
  const { channel, streams } = readStdio(options.stdio || 'pipe');
  if (channel >= 0) throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  const input = options.input ? bytesOf(options.input, encoding) : undefined;
  const maxBuffer = 'maxBuffer' in options ? options.maxBuffer || Infinity : MAX_BUFFER;

  const ran = native.run(commandOf(options, streams), input, options.timeout ?? 0, maxBuffer, killSignal);
  const [status, signal] = ran.pid ? describeEnding(ran.ending) : [null, null];
  /** @type {any[] | null} */
  const output = ran.pid
    ? ran.map((buffer, place) => {
        const bytes = /** @type {any} */ (place && streams[place] === native.PIPE ? new Bytes(buffer) : null);
        return bytes && encoding ? bytes.toString(encoding) : bytes;
      })
    : null;
  const error =
    ran.errno &&
    Object.assign(errnoError(ran.errno, `spawnSync ${options.file}`), {
      path: options.file,
      spawnargs: options.args.slice(1),
    });
  return { ...(error && { error }), status, signal, output, pid: ran.pid, stdout: output?.[1], stderr: output?.[2] };
}

/** Returns the output, or throws the failure. @param {string} file @param {unknown[]} args @param {Record<string, any>} options */
function outputOf(file, args, options) {
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const command = [options.argv0 || file, ...args].join(' ');
  const details = result.stderr?.length ? `\n${result.stderr}` : '';
  throw Object.assign(result.error || new Error(`Command failed: ${command}${details}`), result);
}

/** @param {string} file @param {unknown} [args] @param {unknown} [options] */
function execFileSync(file, args, options) {
  const read = readExecFile(args, options);
  return outputOf(file, read[0], read[1]);
}

/** @param {string} command @param {unknown} [options] */
const execSync = (command, options) => outputOf(command, [], readExec(command, options));

module.exports = { execFileSync, execSync, spawnSync };
