// The names of callbacks, and a sentence for each step.
/* exported apiName, nameOf, frameName, storyOf, milliseconds */

/** @param {number} time In microseconds. */
const milliseconds = (time) => `${(time / 1000).toFixed(time < 10_000 ? 3 : 1)} ms`;

/** @param {Run} run @param {{file: string, line: number | string}} site */
const placeOf = (run, { file, line }) => `${run.fileNames.get(file) ?? file}:${line}`;

/** @param {Site} [site] The name of the function there, if it has one. */
function functionAt(site) {
  const name = site?.stack[0].slice(0, -` (${site.file}:${site.line})`.length);
  return name?.startsWith('<') ? undefined : name;
}

/** @param {Site} site */
const apiName = ({ api }) => (api === 'await' ? api : `${api}()`);

/** @param {Run} run @param {string} frame Such as "main (src/app.js:3)". */
const frameName = (run, frame) =>
  frame.replace(/^(.*?) \((.*):(\d+)\)$/, (_, name, file, line) => `${name} (${placeOf(run, { file, line })})`);

/** @param {Run} run @param {Callback} callback Such as "5 ms timer from app.js:3". */
function nameOf(run, { name, delay, site, entry, queue, thread }) {
  if (queue === 'microtasks' && !site && entry?.stack[0].startsWith('<top level>'))
    return `module ${run.fileNames.get(entry.file)}`;
  if (name === 'message or signal' && run.mode === 'browser') name = 'message';
  const api = name === 'promise job' && site?.api ? `${site.api} at ` : '';
  const where = site ? ` from ${api}${placeOf(run, site)}` : '';
  const runs = queue !== 'script' && functionAt(entry);
  return `${thread ? `worker ${thread}'s ` : ''}${delay ? `${delay / 1000} ms ` : ''}${name}${where}${runs ? ` (${runs})` : ''}`;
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
  const failure = running?.failure ?? (status ? run.steps.find(({ type }) => /^un(caught|handled)/.test(type)) : null);
  const error = failure && `${failure.type === 'uncaught' ? 'nothing caught' : 'nothing handled'} ${failure.text}`;
  const reason = running?.failure && text === 'exit' && !site ? error : reasons[text];
  const earlier = error && text === 'idle' ? ` Earlier, ${error}.` : '';
  return `The run ends with status ${status}, because ${reason}.${earlier}`;
}

/** @param {Run} run @param {Step} step What happens, in a sentence. */
function storyOf(run, step) {
  const { type, running, subject, site, text = '' } = step;
  const who = running ? `The ${nameOf(run, running)}` : 'The loop';
  const whom = subject && nameOf(run, subject);
  const caller = site?.api ? apiName(site) : who;
   
  const shown = text
    // eslint-disable-next-line no-control-regex
    .replace(/\x1b\[[0-?]*[@-~]/g, '')
    .trimEnd()
    .replace(/^(.{120}).+/s, '$1…');
  const callee = shown.startsWith('<') ? 'A function with no name' : `${shown}()`;
  const there = site ? ` at ${placeOf(run, site)}` : '';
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
      if (running?.queue === 'script') return `${who} starts.`;
      if (running?.queue === 'input') return "The user's input arrives, and the browser dispatches its events.";
      return `${who} leaves the ${running?.queue} queue and runs.`;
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
      return `${callee} goes on the call stack.`;
    case 'return':
      return `${callee} leaves the call stack.`;
    case 'unwind':
      return `${callee} does not catch what was thrown, and leaves the call stack.`;
    case 'throw':
      return `The code${there} throws ${shown}.`;
    case 'uncaught':
      return `Nothing catches ${shown}${there && `, which was thrown${there}`}.`;
    case 'unhandled':
      return `A promise was rejected with ${shown}, and nothing handles it.`;
    default:
      return running?.failure && !site && type === 'stderr' ? 'The error is reported.' : `${who} prints “${shown}”.`;
  }
}
