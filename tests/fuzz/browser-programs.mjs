// Random pages for browser mode. Each does some work from a timer, logs "ready", and does more on a user's click.
// They avoid the places where docs/ordering.md allows several orders, such as a frame that a timer asks for.

export const CLICKED = '#inner';

const DEEPEST = 4; // short of the nested-timer clamp
const MAX_STATEMENTS = 45;
const ELEMENTS = ['outer', 'middle', 'inner'];
const TARGETS = [...ELEMENTS, 'document', 'window'];
const PRIORITIES = ['user-blocking', 'user-visible', 'background'];

const PRELUDE = `<!doctype html><div id="outer"><div id="middle"><button id="inner">go</button></div><p id="pad">a<b>b</b></p></div><script>
const log = (text) => console.log(text);
const handlers = new Map();
const deliver = ({ data }) => handlers.get(data)();
const channels = [new MessageChannel(), new MessageChannel()];
for (const { port2 } of channels) port2.onmessage = deliver;
onmessage = deliver;
const send = (port, id, handler) => { handlers.set(id, handler); port.postMessage(id); };
const observers = [], timers = [], frames = [], rejected = [], controller = new AbortController();
const brief = (r) => [r.type, r.target.nodeName, r.attributeName, r.oldValue, r.addedNodes.length, r.removedNodes.length].join(':');
const limited = (left, callback) => (...values) => left-- > 0 && callback(...values);
onerror = (message, file, line, column, error) => { log('error ' + error.message); return true; };
onunhandledrejection = (event) => { log('unhandled ' + event.reason); event.preventDefault(); };
onrejectionhandled = (event) => log('handled ' + event.reason);
const settle = (label, left = 6) => left ? requestAnimationFrame(() => settle(label, left - 1)) : requestIdleCallback(() => log(label));`;

const MUTATIONS = [
  (n) => `pad.setAttribute('title', ${n});`,
  () => `pad.removeAttribute('title');`,
  (n) => `pad.classList.toggle('c${n % 2}');`,
  (n) => `pad.style.width = '${(n % 3) + 50}px';`,
  (n) => `middle.dataset.n = ${n % 2};`,
  (n) => `pad.textContent = '${['', 'a', 'b'][n % 3]}';`,
  (n) => `pad.innerHTML = '${['', 'a', '<i>a</i>', 'a<b>b</b>'][n % 4]}';`,
  (n) => `pad.append('t${n}');`,
  () => `pad.prepend(document.createElement('i'), 'x');`,
  () => `pad.firstChild?.remove();`,
  () => `pad.firstChild && pad.appendChild(pad.firstChild);`,
  () => `pad.lastChild?.replaceWith(document.createElement('u'));`,
  () => `pad.replaceChildren(...pad.children);`,
  (n) => `if (pad.firstChild) pad.firstChild.nodeValue = 'v${n % 2}';`,
  () => `{ const gone = pad.lastElementChild; gone?.remove(); gone?.append('late'); }`,
];

const OBSERVED = [
  '{ attributes: true }',
  '{ childList: true }',
  '{ childList: true, subtree: true }',
  "{ attributeFilter: ['title', 'style'], attributeOldValue: true, subtree: true }",
  '{ attributeOldValue: true, characterDataOldValue: true, childList: true, subtree: true }',
];

export function generate(random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (choices) => choices[below(choices.length)];
  let [serial, budget] = [0, 0];

  /** `where.frames` says whether a frame asked for here has one place in the order. */
  function block(where, most = 4) {
    const count = where.depth > DEEPEST ? 0 : below(most) + 1;
    return Array.from({ length: count }, () => (budget-- > 0 ? statement(where) : [])).flat();
  }

  function statement(where) {
    const n = ++serial;
    const nest = (open, first, close, changes = {}) => [
      open,
      ...[first, ...block({ ...where, depth: where.depth + 1, ...changes })].map((line) => `  ${line}`),
      close,
    ];
    const micro = (open, label, close = '});') => nest(open, `log('${label} ${n}');`, close, { event: false });
    const task = (open, label, close = '});') =>
      nest(open, `log('${label} ${n}');`, close, { event: false, frames: false });
    const kinds = [
      () => micro('queueMicrotask(() => {', 'microtask'),
      () => micro('Promise.resolve().then(() => {', 'promise'),
      () => micro(`(async () => { ${'await null; '.repeat(below(3) + 1)}`, 'await', '})();'),
      () => task('timers.push(setTimeout(() => {', 'timer', '}));'),
      () => task('setTimeout(() => {', 'timer', '}, 0);'),
      () => task(`send(window, ${n}, () => {`, 'message'),
      () => task(`send(channels[${below(2)}].port1, ${n}, () => {`, 'port'),
      () => task('scheduler.postTask(() => {', 'task', `}, { priority: '${pick(PRIORITIES)}' }).catch(log);`),
      () =>
        task(
          'scheduler.postTask(() => {',
          'task',
          `}, { signal: controller.signal }).catch(() => log('aborted ${n}'));`,
        ),
      () =>
        where.frames
          ? nest('frames.push(requestAnimationFrame(() => {', `log('frame ${n}');`, '}));', {
              event: false,
              frames: false,
            })
          : [],
      () =>
        nest(
          'observers.push(new MutationObserver(limited(3, (records) => {',
          `log('observer ${n} ' + records.map(brief));`,
          `}))); observers.at(-1).observe(${pick(['pad', 'outer', 'middle'])}, ${pick(OBSERVED)});`,
          { event: false, frames: false },
        ),
      () => listener(n, nest),
      () => listener(n, nest),
      () => [pick(MUTATIONS)(n)],
      () => [pick(MUTATIONS)(n), pick(MUTATIONS)(n + 1)],
      () => [`${pick(ELEMENTS)}.click(); log('clicked ${n}');`],
      () => [
        `log('sent ${n} ' + ${pick(ELEMENTS)}.dispatchEvent(new Event('ping', { bubbles: ${pick([true, false])}, cancelable: true })));`,
      ],
      () => [
        pick([
          `clearTimeout(timers.at(-1));`,
          `cancelAnimationFrame(frames.at(-1));`,
          `controller.abort();`,
          `log('taken ${n} ' + observers.at(-1)?.takeRecords().length);`,
          `observers.shift()?.disconnect();`,
          `rejected.push(Promise.reject(${n}));`,
          `rejected.push(Promise.reject(${n}));`,
          `rejected.shift()?.catch(() => log('caught ${n}'));`,
          `rejected.shift()?.catch(() => log('caught ${n}'));`,
          `queueMicrotask(() => { throw new Error(${n}); });`,
          `setTimeout(() => { queueMicrotask(() => log('after ${n}')); throw new Error(${n}); });`,
        ]),
      ],
      () =>
        where.event
          ? [
              pick([
                'event.stopPropagation();',
                'event.stopImmediatePropagation();',
                'event.preventDefault();',
                'queueMicrotask(() => event.stopPropagation());',
                `throw new Error(${n});`,
              ]),
            ]
          : [],
    ];
    return pick(kinds)();
  }

  function listener(n, nest) {
    return nest(
      `${pick(TARGETS)}.addEventListener('${pick(['click', 'click', 'ping'])}', limited(2, (event) => {`,
      `log('listener ${n} ' + event.eventPhase + ' ' + event.isTrusted + ' ' + event.defaultPrevented);`,
      `}), ${pick(['false', 'true', '{ once: true }', '{ signal: controller.signal }'])});`,
      { event: true, frames: false },
    );
  }

  function stage(frames) {
    budget = MAX_STATEMENTS;
    const where = { depth: 1, frames };
    return [...block(where, 6), ...block(where, 6), ...block(where, 6)].map((line) => `  ${line}`);
  }

  return [
    PRELUDE.replace(/$/gm, ' // keep'),
    "addEventListener('click', (event) => { if (!event.isTrusted) return; settle('end'); // keep",
    ...stage(true),
    '}, true);',
    "onload = () => setTimeout(() => { settle('ready'); // keep",
    ...stage(false),
    '}, 10);',
    '// keep </script> // keep',
    '',
  ].join('\n');
}
