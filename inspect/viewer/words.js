// The names of callbacks, and a sentence for each step.
/* global isDrained, CONTROL */
/* exported apiName, nameOf, readFrame, frameName, storyOf, isFailure, milliseconds */

/** So many ticks and microtasks in a row, at the end of a run that was stopped, have starved the loop. */
const STARVING = 1000;

/** @param {number} time In microseconds. */
const milliseconds = (time) => `${(time / 1000).toFixed(time < 10_000 ? 3 : 1)} ms`;

/** @param {Run} run @param {{file: string, line: number}} site */
const placeOf = (run, { file, line }) => `${run.fileNames.get(file) ?? file}:${line}`;

/** @param {Site} [site] The name of the function there, if it has one. */
function functionAt(site) {
  const name = site?.stack[0].slice(0, -` (${site.file}:${site.line})`.length);
  return name?.startsWith('<') ? undefined : name;
}

/** @param {Site} site */
const apiName = ({ api }) => (api === 'await' ? api : `${api}()`);

/** @param {string} frame Such as "main (src/app.js:3)". */
function readFrame(frame) {
  const [, name, file, line] = /^(.*?) \((.*):(\d+)\)$/.exec(frame) ?? [];
  return file ? { name, file, line: Number(line) } : undefined;
}

/** @param {Run} run @param {string} frame */
function frameName(run, frame) {
  const read = readFrame(frame);
  return read ? `${read.name} (${placeOf(run, read)})` : frame;
}

/** The request that a server's callback begins by reading, such as "GET /". @param {Run} run @param {Callback} callback */
function requestOf(run, callback) {
  const first = run.steps.slice(callback.until + 1, callback.until + 3).find(({ type }) => type !== 'queued');
  return first?.type === 'http' && first.running === callback ? /^[A-Z-]+ \/.{0,60}/.exec(first.text ?? '')?.[0] : '';
}

/**
 * Such as "5 ms timer from app.js:3".
 * @param {Run} run @param {Callback} callback @param {boolean} [waits] Then its request may not have been sent yet.
 */
function nameOf(run, callback, waits = false) {
  const { delay, site, entry, queue, thread } = callback;
  let { name } = callback;
  if (queue === 'microtasks' && !site && entry?.stack[0].startsWith('<top level>'))
    return `module ${run.fileNames.get(entry.file)}`;
  if (name === 'message or signal' && run.mode === 'browser') name = 'message';
  const api = name === 'promise job' && site?.api ? `${site.api} at ` : '';
  const where = site ? ` from ${api}${placeOf(run, site)}` : '';
  const runs = queue !== 'script' && ((!waits && requestOf(run, callback)) || functionAt(entry));
  return `${delay ? `${delay / 1000} ms ` : ''}${name}${where}${runs ? ` (${runs})` : ''}${thread ? ` in worker ${thread}` : ''}`;
}

/** @param {Step} step */
const isFailure = ({ type }) => type === 'uncaught' || type === 'unhandled';

/** What kept a run that was stopped from ending. @param {Run} run @param {Callback} [running] */
function obstacleOf(run, running) {
  const latest = run.callbacks.slice(-STARVING);
  if (latest.length === STARVING && latest.every(isDrained))
    return ` Its last ${STARVING} callbacks are all ticks or microtasks, and the loop gets no turn while those keep coming.`;
  if (running) return ` The ${nameOf(run, running)} is still running, and nothing else can run until it returns.`;
  return '';
}

/** @param {Run} run @param {Step} step */
function endingOf(run, { text, status, site, running }) {
  const reasons = /** @type {Record<string, string>} */ ({
    idle: 'nothing is left to wait for',
    exit: site ? `${placeOf(run, site)} calls ${site.api || 'exit'}()` : 'the program exits',
    timeout: 'its time is up',
    signal: 'a signal stops it',
    stopped: 'it would not end by itself, so phased stops it',
  });
  if (text === undefined) return 'The trace stops here, because the process was killed.';
  const failure = running?.failure ?? (status ? run.steps.find(isFailure) : null);
  const error = failure && `${failure.type === 'uncaught' ? 'nothing caught' : 'nothing handled'} ${failure.text}`;
  const reason = running?.failure && text === 'exit' && !site ? error : reasons[text];
  if (error && text === 'idle') return `The run ends, as ${reason}. Its status is ${status}, because ${error}.`;
  const obstacle = text === 'timeout' || text === 'stopped' ? obstacleOf(run, running) : '';
  return `The run ends with status ${status}, because ${reason}.${obstacle}`;
}

/** Whether a promise job does no more than queue others. @param {Run} run @param {Callback} job */
function isSilent(run, job) {
  if (job.name !== 'promise job' || job.entry || job.site?.api === 'await') return false;
  let at = job.until + 1;
  while (run.steps[at]?.subject?.name === 'promise job') at++;
  return run.steps[at]?.type === 'end';
}

/** @param {Run} run @param {Callback} callback */
function beginningOf(run, callback) {
  const { queue, around } = callback;
  const name = nameOf(run, callback);
  if (queue === 'script') return `The ${name} starts.`;
  if (queue === 'input') return "The user's input arrives, and the browser dispatches its events.";
  const silence = isSilent(run, callback) ? " It calls none of the program's functions, but it takes a turn." : '';
  const opening = around && run.mode === 'browser' ? 'The call stack is empty, so the' : 'The';
  return `${opening} ${name} leaves the ${queue} queue and runs.${silence}`;
}

/** What happens at a step, in a sentence. @param {Run} run @param {number} at */
function storyOf(run, at) {
  const [step, before] = [run.steps[at], run.steps[at - 1]];
  const { type, running, subject, site, text = '' } = step;
  const who = running ? `The ${nameOf(run, running)}` : 'The loop';
  const whom = subject && nameOf(run, subject, true);
  const caller = site?.api ? apiName(site) : who;
  const shown = text
    .replace(CONTROL, (code) => (code === '\n' ? code : ''))
    .trimEnd()
    .replace(/^(.{120}).+/s, '$1…');
  const there = site ? ` at ${placeOf(run, site)}` : '';
  const origin = site ? `, which comes from ${placeOf(run, site)}` : '';
  const callee = shown.startsWith('<') ? `The anonymous function${there}` : `${shown}()`;
  switch (type) {
    case 'start':
      return 'Nothing has run yet. Press Step or Play.';
    case 'exit':
      return endingOf(run, step);
    case 'cut':
      return 'The trace skips to the end here, as the rest is too long to show.';
    case 'callsCut':
      return 'From here on the trace leaves out calls and returns, because there are so many.';
    case 'begin':
      return beginningOf(run, /** @type {Callback} */ (running));
    case 'end':
      return `${who} ${running?.failure ? 'is over' : 'returns'}${running?.around ? '' : ', and the call stack is empty'}.`;
    case 'queued':
      return `${caller} puts the ${whom} in the ${subject?.queue} queue.`;
    case 'requeued':
      return `The ${whom} goes back in the ${subject?.queue} queue for its next turn.`;
    case 'cancelled':
      return `${caller} takes the ${whom} out of the ${subject?.queue} queue.`;
    case 'paint':
      return `This frame makes a change visible: ${shown}`;
    case 'http':
      return `HTTP: ${shown}`;
    case 'wait':
      return `${who} blocks the loop while ${shown} runs.`;
    case 'waited':
      return `The child process has ended: ${shown}.`;
    case 'call':
      if (before.type === 'begin' && running?.site?.api === 'await' && running.site.line === site?.line)
        return `${callee} goes back on the call stack, and resumes after its await.`;
      return `${callee} goes on the call stack.`;
    case 'return':
      if (before.site?.api === 'await' && `${before.site.stack}` === `${site?.stack}`)
        return `${callee} leaves the call stack, and pauses at its await.`;
      return `${callee} leaves the call stack.`;
    case 'unwind':
      return `${callee} does not catch what was thrown, and leaves the call stack.`;
    case 'throw':
      return `The code${there} throws ${shown}.`;
    case 'uncaught':
      return `Nothing catches ${shown}${origin}.`;
    case 'unhandled':
      return `A promise was rejected with ${shown}${origin}, and nothing handles it.`;
    default:
      return running?.failure && !site && type === 'stderr' ? 'The error is reported.' : `${who} prints “${shown}”.`;
  }
}
