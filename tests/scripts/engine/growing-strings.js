// Takes many minutes if each step copies or walks the whole string.
// So does Node, which prints the same with fewer steps.
const STEPS = 60_000;
const piece = '0123456789'.repeat(20);
const half = piece.repeat(STEPS / 2);

function grow(name, expected, step) {
  let text = piece;
  let right = true;
  for (let i = 0; i < STEPS; i++) {
    text = step(text, i);
    right &&= text.startsWith('0') && text.endsWith('9') && text.slice(-1) === text[text.length - 1];
  }
  console.log(name, right, text === expected);
}

const whole = half + piece + half;
grow('append', whole, (text) => text + piece);
grow('prepend', whole, (text) => piece + text);
grow('each end in turn', whole, (text, i) => (i % 2 ? text + piece : piece + text));
grow('template', whole, (text) => `${text}${piece}`);
grow('append and trim', whole, (text) => (text + piece + ',').slice(0, -1));
grow('wide from halfway', `${half}${piece}€${half}`, (text, i) => text + (i === STEPS / 2 ? '€' : '') + piece);

let unread = '';
for (let i = 0; i < 3 * STEPS; i++) unread = `(${unread})`;
console.log(unread.length === 2 * unread.indexOf(')'));

let rest = 'x'.repeat(2e7);
let slices = 0;
for (; rest; slices++) rest = rest.slice(100);
console.log(slices);

// Strings that grow from one another share memory, but each keeps its own text.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pool = [{ text: 'a'.repeat(9000), copy: 'a'.repeat(9000) }];
let wrong = 0;
for (let i = 0; i < 3000; i++) {
  const { text, copy } = pool[random(3) ? pool.length - 1 : random(pool.length)];
  const [front, back] = [random(3) ? '' : `<${i}`, random(500) ? `${i}>` : '€'];
  const [from, to] = random(4) ? [0, undefined] : [random(3), -1 - random(3)];
  pool.push({ text: (front + text + back).slice(from, to), copy: [front, copy, back].join('').slice(from, to) });
  if (pool.length > 1 + (i % 7)) pool.splice(0, pool.length - 1 - (i % 7));
  for (const each of pool) wrong += each.text !== each.copy;
}
console.log(wrong);
