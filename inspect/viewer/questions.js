// What the page asks of runs: what waits, what caused a callback, which were slowest, and which two raced.
/* exported waitingAt, causesOf, slowestOf, markRace, markOf, isDrained */

const LONGEST_CYCLE = 8;

/**
 * How many wait in a queue at a step, and the first few of them.
 * @param {Callback[]} queue @param {number} step @param {number} most
 */
function waitingAt(queue, step, most) {
  /** @type {Callback[]} */
  const first = [];
  let count = 0;
  for (const callback of queue) {
    if (callback.from > step) break;
    if (callback.until <= step) continue;
    count++;
    let at = first.length;
    while (at && first[at - 1].due > callback.due) at--;
    if (at < most) first.splice(at, 0, callback);
    if (first.length > most) first.pop();
  }
  return { count, first };
}

/** @param {Callback} a @param {Callback} b */
const areAlike = (a, b) => a.name === b.name && a.site?.line === b.site?.line && a.site?.file === b.site?.file;

/**
 * A callback and its ancestors, nearest first. A stretch that repeats is given once, with its count.
 * @param {Callback | undefined} callback @param {number} most
 */
function causesOf(callback, most) {
  const chain = [];
  for (; callback; callback = callback.parent) chain.push(callback);
  const links = [];
  let at = 0;
  while (at < chain.length && links.length < most) {
    let [length, times] = [1, 1];
    for (let period = 1; period <= LONGEST_CYCLE; period++) {
      let end = at + period;
      while (end < chain.length && areAlike(chain[end], chain[end - period])) end++;
      const count = Math.floor((end - at) / period);
      if (count > 1 && count * period > length * times) [length, times] = [period, count];
    }
    links.push({ callbacks: chain.slice(at, at + length), times });
    at += length * times;
  }
  return { links, more: chain.length - at };
}

/** @param {Run} run @param {number} most */
const slowestOf = (run, most) => run.callbacks.toSorted((a, b) => b.duration - a.duration).slice(0, most);

/** @param {Callback} callback */
const isDrained = ({ queue }) => queue === 'microtasks' || queue === 'nextTick';

/**
 * Numbers a run's callbacks, so that one with the same ancestry has the same number in another run.
 * @param {Run} run @param {Map<string, number>} numbers Shared by the runs.
 */
function identify(run, numbers) {
  /** @type {Map<Callback | undefined, number>} */
  const identities = new Map();
  /** @type {Map<string, number>} */
  const siblings = new Map();
  for (const { type, subject, running } of run.steps) {
    const callback = type === 'begin' ? running : subject;
    if (!callback || identities.has(callback)) continue;
    const { parent, name, site } = callback;
    const kind = `${identities.get(parent)} ${name} ${site?.line} ${site?.file}`;
    siblings.set(kind, (siblings.get(kind) ?? 0) + 1);
    const key = `${siblings.get(kind)} ${kind}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    identities.set(callback, numbers.get(key) ?? 0);
  }
  return identities;
}

/**
 * Marks as A the first callback that loses its place in the second run, and as B the last that overtakes it.
 * Returns each run's A and B, of which a run may lack one.
 * @param {Run[]} runs The ordinary one, and another.
 */
function markRace(runs) {
  const numbers = new Map();
  const identities = runs.map((run) => identify(run, numbers));
  const [usual, other] = runs.map(({ callbacks }, i) =>
    callbacks.filter((callback) => !isDrained(callback)).map((callback) => identities[i].get(callback)),
  );
  const parting = usual.findIndex((number, i) => number !== other[i]);
  if (parting < 0 || parting >= other.length) return undefined;
  const late = other.indexOf(usual[parting], parting);
  const known = new Set(identities[0].values());
  const overtakers = other.slice(parting, late < 0 ? undefined : late);
  const pair = { A: usual[parting], B: overtakers.findLast((number) => known.has(number ?? -1)) ?? other[parting] };
  const racers = identities.map((each) =>
    Object.entries(pair).map(([mark, wanted]) => {
      const callback = [...each].find(([, number]) => number === wanted)?.[0];
      return callback && Object.assign(callback, { mark });
    }),
  );
  for (const callback of runs.flatMap(({ callbacks }) => callbacks.filter(isDrained)))
    callback.markOfTask = markOf(callback.parent);
  return racers;
}

/** A callback's letter, or that of the one whose ticks and microtasks it is among. @param {Callback} [callback] */
function markOf(callback) {
  return callback?.mark ?? callback?.markOfTask;
}
