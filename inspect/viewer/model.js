// Turns a log (see inspect/trace/log.c) into steps that can be visited in any order.
/* exported readLog, waitingAt, nameOf, storyOf */

/**
 * @typedef {{file: string, line: number, api: string, stack: string[]}} Site
 *
 * @typedef {object} Callback
 * @property {number} id
 * @property {number} thread
 * @property {Callback} [parent] The one that asked for it.
 * @property {Callback} [around] The one inside whose checkpoint it ran.
 * @property {string} queue
 * @property {string} name
 * @property {number} delay In microseconds, as all times are.
 * @property {number} due
 * @property {Site} [site] That asked for it.
 * @property {Site} [first] Of its first call into an API.
 * @property {string} phase
 * @property {number} iteration
 * @property {number} from The step from which it waits.
 * @property {number} until The step at which it begins or is cancelled.
 * @property {string[]} paints
 *
 * @typedef {object} Step
 * @property {string} type
 * @property {number} time
 * @property {Callback} [running]
 * @property {Callback} [subject]
 * @property {Site} [site]
 * @property {string} [text]
 *
 * @typedef {{text: string, stream: string, step: number}} Line
 *
 * @typedef {object} Run
 * @property {string} mode
 * @property {string} program
 * @property {Map<string, string[]>} sources
 * @property {Step[]} steps
 * @property {Line[]} lines
 * @property {Map<string, Callback[]>} queues
 * @property {Callback[]} frames Those that painted something.
 */

/** @param {any[][]} rows @returns {Run} */
function readLog(rows) {
  const [, mode, program] = rows[0];
  /** @type {Run} */
  const run = {
    mode,
    program,
    sources: new Map(),
    steps: [{ type: 'start', time: 0 }],
    lines: [],
    queues: new Map(),
    frames: [],
  };
  /** @type {Map<number, Site>} */
  const sites = new Map();
  /** @type {Map<number, Callback>} */
  const callbacks = new Map();
  /** @type {(Callback | undefined)[]} by thread */
  const running = [];

  /** @param {any[]} row */
  function add([, thread, time, id, parent, queue, name, delay, site]) {
    const from = run.steps.length;
    /** @type {Callback} */
    const callback = {
      id,
      thread,
      parent: callbacks.get(parent),
      queue,
      name,
      delay,
      due: time + delay,
      site: sites.get(site),
      phase: '',
      iteration: 0,
      from,
      until: Infinity,
      paints: [],
    };
    callbacks.set(id, callback);
    if (!run.queues.has(queue)) run.queues.set(queue, []);
    run.queues.get(queue)?.push(callback);
    return callback;
  }

  /** @type {Record<string, (row: any[], step: Step) => void>} */
  const readers = {
    queued(row, step) {
      step.subject = add(row);
      step.site = step.subject.site;
    },
    cancelled(row, step) {
      step.subject = callbacks.get(row[3]);
      if (step.subject) step.subject.until = run.steps.length;
    },
    begin(row, step) {
      const callback = callbacks.get(row[3]) ?? add(row);
      [callback.phase, callback.iteration] = row.slice(9);
      callback.until = run.steps.length;
      callback.around = running[row[1]];
      step.running = running[row[1]] = callback;
    },
    end(row, step) {
      if (step.running) step.running.first = sites.get(row[4]);
      running[row[1]] = step.running?.around;
    },
    paint(row, step) {
      step.text = row[3];
      if (step.running?.paints.push(row[3]) === 1) run.frames.push(step.running);
    },
    http(row, step) {
      [step.text, step.site] = [row[3], sites.get(row[4])];
    },
    stdout(row, step) {
      readers.http(row, step);
      for (const text of row[3].replace(/\n$/, '').split('\n'))
        run.lines.push({ text, stream: row[0], step: run.steps.length });
    },
    stderr: (row, step) => readers.stdout(row, step),
    wait: (row, step) => readers.http(row, step),
    waited: (row, step) => readers.http(row, step),
    call: (row, step) => readers.http(row, step),
    return: (row, step) => readers.http(row, step),
    throw: (row, step) => readers.http(row, step),
    cut() {},
  };

  for (const row of rows.slice(1)) {
    const [type, thread, time = run.steps[run.steps.length - 1].time] = row;
    if (type === 'source') {
      run.sources.set(row[1], row[2].replace(/\r?\n$/, '').split(/\r?\n/));
    } else if (type === 'location') {
      sites.set(row[1], { file: row[2], line: row[3], api: row[4], stack: row[5].trimEnd().split('\n') });
    } else {
      /** @type {Step} */
      const step = { type, time, running: running[thread] };
      readers[type](row, step);
      run.steps.push(step);
    }
  }
  run.steps.push({ type: 'finish', time: run.steps[run.steps.length - 1].time });
  return run;
}

/**
 * How many wait in a queue at a step, and the first few of them.
 * @param {Callback[]} queue @param {number} step @param {number} most
 */
function waitingAt(queue, step, most) {
  /** @type {Callback[]} */
  const first = [];
  /** @param {Callback} callback Those that ran go in that order; for the rest it is a forecast. */
  const key = (callback) => (callback.queue === 'microtasks' ? callback.until : callback.due);
  let count = 0;
  for (const callback of queue) {
    if (callback.from > step || callback.until <= step) continue;
    count++;
    let at = first.length;
    while (at && key(first[at - 1]) > key(callback)) at--;
    if (at < most) first.splice(at, 0, callback);
    if (first.length > most) first.pop();
  }
  return { count, first };
}

/** @param {Callback} callback Such as "5 ms timer from app.js:3". */
function nameOf({ name, delay, site, first, queue, thread }) {
  const short = (/** @type {Site} */ { file, line }) => `${file.replace(/.*\//, '')}:${line}`;
  const where = site ? ` from ${short(site)}` : first && queue === 'microtasks' ? ` at ${short(first)}` : '';
  return `${thread ? `worker ${thread}'s ` : ''}${delay ? `${delay / 1000} ms ` : ''}${name}${where}`;
}

/** @param {Step} step What happens, in a sentence. */
function storyOf({ type, running, subject, site, text = '' }) {
  const who = running ? `The ${nameOf(running)}` : 'The loop';
  const shown = text.trimEnd().slice(0, 120);
  switch (type) {
    case 'start':
      return 'Nothing has run yet. Press Step or Play.';
    case 'finish':
      return 'The run is over.';
    case 'cut':
      return 'The trace stops here, as the rest is too long to show.';
    case 'begin':
      return running?.queue === 'script' ? `${who} starts.` : `${who} leaves the ${running?.queue} queue and runs.`;
    case 'end':
      return `${who} returns${running?.around ? '' : ', and the call stack is empty'}.`;
    case 'queued':
      return `${site?.api ? (site.api === 'await' ? 'await' : `${site.api}()`) : who} puts the ${subject && nameOf(subject)} in the ${subject?.queue} queue.`;
    case 'cancelled':
      return `${who} cancels the ${subject ? nameOf(subject) : 'task'}.`;
    case 'paint':
      return `This frame makes a change visible: ${shown}`;
    case 'http':
      return `HTTP: ${shown}`;
    case 'wait':
      return `${who} blocks the loop while ${shown} runs.`;
    case 'waited':
      return `The child process has ended: ${shown}.`;
    case 'call':
      return `${shown} goes on the call stack.`;
    case 'return':
      return `${shown} leaves the call stack.`;
    case 'throw':
      return `${shown} throws, and leaves the call stack.`;
    default:
      return `${who} prints “${shown}”.`;
  }
}
