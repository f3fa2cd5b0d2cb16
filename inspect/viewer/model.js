// Turns a log (see inspect/trace/log.c) into steps that can be visited in any order.
/* global Terminal */
/* exported readLog, countUpTo */

/**
 * @typedef {{file: string, line: number, api: string, stack: string[]}} Site
 *
 * @typedef {object} Callback
 * @property {number} thread
 * @property {Callback} [parent] The one that asked for it.
 * @property {Callback} [around] The one inside whose checkpoint it ran.
 * @property {Callback} [previous] For a socket or the like, the turn that it has just had.
 * @property {string} queue
 * @property {string} name
 * @property {number} delay In microseconds, as all times are.
 * @property {number} due
 * @property {number} began
 * @property {number} duration
 * @property {Site} [site] That asked for it.
 * @property {Site} [entry] Where the first of the script's functions that it ran begins.
 * @property {string} phase
 * @property {number} iteration
 * @property {number} from The step from which it waits.
 * @property {number} until The step at which it begins or is cancelled.
 * @property {boolean} visible It is the program's work, and not only the runtime's.
 * @property {Step} [failure] The step at which nothing caught its error.
 * @property {string} [mark] Its letter, if it is one of the two that race.
 * @property {string} [markOfTask] For a tick or a microtask, the letter of the callback that it follows from.
 * @property {string[]} paints
 *
 * @typedef {object} Step
 * @property {string} type The row's, or "start".
 * @property {number} time
 * @property {Callback} [running]
 * @property {Callback} [subject]
 * @property {Site} [site]
 * @property {string} [text]
 * @property {number} [status]
 *
 * @typedef {object} Run
 * @property {string} mode
 * @property {string} program
 * @property {Map<string, string[]>} sources
 * @property {Map<string, string>} fileNames The shortest end of each path that no other has.
 * @property {Step[]} steps
 * @property {Terminal} terminal
 * @property {Callback[]} callbacks Those that ran, in that order.
 * @property {Map<string, Callback[]>} queues
 * @property {Callback[]} frames Those that painted something.
 * @property {string} [page] The document's markup at the end.
 */

/**
 * How many items have a key of at most `limit`. They are in the order of that key.
 * @template T @param {T[]} items @param {(item: T) => number} key @param {number} limit
 */
function countUpTo(items, key, limit) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Set<string>} files */
function shortNames(files) {
  const endsOf = (/** @type {string} */ file) => file.split('/').map((_, i, parts) => parts.slice(-1 - i).join('/'));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const end of [...files].flatMap(endsOf)) counts.set(end, (counts.get(end) ?? 0) + 1);
  return new Map([...files].map((file) => [file, endsOf(file).find((end) => counts.get(end) === 1) ?? file]));
}

/** The calls by which a program asks for a callback itself. */
const SCHEDULERS =
  /^(set(Timeout|Interval|Immediate)|request\w+(Callback|Frame)|nextTick|queueMicrotask|postTask|timeout)$/;
/** Other calls start these for the runtime's own use, unless they lead to the program's code. */
const PLUMBING = /hook$|^(tick|microtask|timer|interval|immediate|completion|message|close|socket|network|document)/;

/** Makes a callback visible, with all that led to it. @param {Callback | undefined} first */
function reveal(first) {
  for (const left = [first]; left.length;) {
    const callback = left.pop();
    if (!callback || callback.visible) continue;
    callback.visible = true;
    left.push(callback.parent, callback.around);
  }
}

/** Reads every event as a step, and what is no event into the run. @param {any[][]} rows @param {Run} run */
function readEvents(rows, run) {
  /** @type {Map<number, Site>} */
  const sites = new Map();
  /** @type {Map<number, Callback>} */
  const callbacks = new Map();
  /** @type {(Callback | undefined)[]} by thread */
  const running = [];
  /** @type {Step[]} */
  const steps = [];

  /** @param {any[]} row */
  function add([, thread, time, id, , parent, queue, name, delay, site]) {
    /** @type {Callback} */
    const callback = {
      thread,
      parent: callbacks.get(parent),
      queue,
      name,
      delay,
      due: time + delay,
      began: time,
      duration: 0,
      site: sites.get(site),
      phase: '',
      iteration: 0,
      from: Infinity,
      until: Infinity,
      visible: false,
      paints: [],
    };
    callbacks.set(id, callback);
    const isAskedFor = callback.site && (SCHEDULERS.test(callback.site.api) || !PLUMBING.test(name));
    if (isAskedFor || name === 'main script') reveal(callback);
    return callback;
  }

  for (const row of rows) {
    const [type, thread, time = steps.at(-1)?.time ?? 0] = row;
    if (type === 'source') {
      run.sources.set(row[1], row[2].replace(/\r?\n$/, '').split(/\r\n?|\n/));
      continue;
    }
    if (type === 'location') {
      sites.set(row[1], { file: row[2], line: row[3], api: row[4], stack: row[5].trimEnd().split('\n') });
      continue;
    }
    /** @type {Step} */
    const step = { type, time, running: running[thread] };
    if (type === 'queued' || type === 'requeued') {
      const subject = (step.subject = add(row));
      step.site = sites.get(row[4]);
      // A browser's port takes a task for each message of a batch.
      if (subject.name === 'message' && !subject.site && subject.parent?.name.startsWith('message'))
        [step.type, subject.site] = ['requeued', subject.parent.site];
      // One message does not cause the next.
      if (step.type === 'requeued' && subject.name !== 'interval') subject.parent = subject.parent?.parent;
      // The engine suspends a function first, and then queues the job that will resume it.
      const before = steps.at(-1);
      if (
        before?.type === 'return' &&
        subject.site?.api === 'await' &&
        `${before.site?.stack}` === `${subject.site.stack}`
      ) {
        steps.splice(-1, 0, { ...step, time: before.time, site: subject.site });
        continue;
      }
    } else if (type === 'cancelled') {
      [step.subject, step.site] = [callbacks.get(row[3]), sites.get(row[4])];
    } else if (type === 'begin') {
      const callback = callbacks.get(row[3]) ?? add(row);
      Object.assign(callback, { phase: row[10], iteration: row[11], began: time, around: running[thread] });
      if (callback.visible) reveal(callback.around);
      step.running = running[thread] = callback;
    } else if (type === 'end' && step.running) {
      Object.assign(step.running, { entry: sites.get(row[4]), duration: time - step.running.began });
      if (step.running.entry) reveal(step.running);
      running[thread] = step.running.around;
    } else if (type === 'page') {
      run.page = row[3];
      continue;
    } else {
      [step.text, step.site, step.status] = [row[3], sites.get(row[4]), row[5]];
      reveal(step.running);
    }
    steps.push(step);
  }
  run.fileNames = shortNames(new Set([run.program, ...[...sites.values()].map(({ file }) => file)]));
  return steps;
}

/**
 * A browser empties the microtask queue before a script's or an event's task is over, but after its code has returned.
 * This moves the task's end to before those last microtasks, where the stack becomes empty.
 * @param {Step[]} steps
 */
function returnBeforeMicrotasks(steps) {
  steps.forEach((end, at) => {
    if (end.type !== 'end' || !end.running) return;
    let to = at;
    for (let i = at - 1; steps[i]?.running?.around === end.running; i--) if (steps[i].type === 'begin') to = i;
    for (const { running } of steps.slice(to, at)) if (running) running.around = undefined;
    end.time = steps[to].time;
    steps.copyWithin(to + 1, to, at)[to] = end;
  });
}

/** Appends a step to the run, and notes what it changes. @param {Run} run @param {Step} step */
function takeStep(run, step) {
  const { type, running, subject, text = '' } = step;
  const at = run.steps.length;
  // A socket or a port goes on waiting after each turn. That is no step, and neither is its last turn undoing that.
  if (subject && type === 'cancelled') {
    subject.until = at;
    if (running && subject.previous === running && !step.site) return;
  } else if (subject) {
    subject.from = at;
    if (!run.queues.get(subject.queue)?.push(subject)) run.queues.set(subject.queue, [subject]);
    if (type === 'requeued' && subject.name !== 'interval') {
      subject.previous = running;
      return;
    }
  }
  if (type === 'stdout' || type === 'stderr') run.terminal.write(text, type, at);
  if (running && type === 'begin') {
    running.until = at;
    run.callbacks.push(running);
  }
  if (running && type === 'paint' && running.paints.push(text) === 1) run.frames.push(running);
  if (running && (type === 'uncaught' || type === 'unhandled')) running.failure = step;
  run.steps.push(step);
}

/** @param {any[][]} rows @returns {Run} */
function readLog([[, mode, program], ...rows]) {
  /** @type {Run} */
  const run = {
    mode,
    program,
    sources: new Map(),
    fileNames: new Map(),
    steps: [{ type: 'start', time: 0 }],
    terminal: new Terminal(),
    callbacks: [],
    queues: new Map(),
    frames: [],
  };
  const steps = readEvents(rows, run).filter(
    ({ type, subject, running }) => (subject ?? running)?.visible ?? type !== 'cancelled',
  );
  if (mode === 'browser') returnBeforeMicrotasks(steps);
  for (const step of steps) {
    takeStep(run, step);
    // The callbacks that end after this were cut off, and did not return.
    if (step.type === 'exit') return run;
  }
  run.steps.push({ type: 'exit', time: run.steps[run.steps.length - 1].time });
  return run;
}
