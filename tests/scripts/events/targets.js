// modes: node browser
const target = new EventTarget();
const controller = new AbortController();
const note = (label) => (event) => console.log(`${label} ${event.type} ${event.isTrusted}`);
const removed = note('removed');
target.addEventListener('ping', note('once'), { once: true });
target.addEventListener('ping', () => target.removeEventListener('ping', removed));
target.addEventListener('ping', note('signalled'), { signal: controller.signal });
target.addEventListener('ping', removed);
target.addEventListener('ping', { handleEvent: (event) => event.preventDefault() });
console.log(target.dispatchEvent(new Event('ping', { cancelable: true })));

const follower = AbortSignal.any([controller.signal, new AbortController().signal]);
follower.onabort = note('follower');
controller.signal.addEventListener('abort', () => console.log(`source, follower aborted: ${follower.aborted}`));
controller.abort();
console.log(`${follower.reason.name} ${follower.reason.code} ${follower.reason instanceof Error}`);
console.log(target.dispatchEvent(new CustomEvent('ping', { detail: 1 })));
console.log(`${AbortSignal.abort('why').reason} ${new DOMException('text', 'NotFoundError')}`);

const timeout = AbortSignal.timeout(1);
const waiting = setInterval(() => {}, 1000);
timeout.onabort = () => {
  console.log(timeout.reason.name);
  clearInterval(waiting);
};
AbortSignal.timeout(1e9);
