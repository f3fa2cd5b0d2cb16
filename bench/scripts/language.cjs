// language.cjs COUNT KIND: COUNT rounds of one kind of everyday JavaScript, and a checksum.
const { deepStrictEqual } = require('node:assert');
const { EventEmitter } = require('node:events');

const [count, kind] = [Number(process.argv[2]), process.argv[3]];

const order = (i) => ({
  id: i,
  customer: { name: `Customer ${i % 97}`, city: i % 5 ? 'Lyon' : 'Łódź', vip: i % 3 === 0 },
  lines: Array.from({ length: 1 + (i % 4) }, (_, n) => ({ sku: `A-${(i + n) % 40}`, price: 2.5 * n + 1, units: n })),
  note: i % 7 ? null : 'say "fragile"',
});

class Lexer {
  #at = 0;

  constructor(text) {
    this.text = text;
  }

  *tokens() {
    while (this.#at < this.text.length) {
      const first = this.text[this.#at];
      if (first === ' ') this.#at++;
      else if (first >= '0' && first <= '9') yield { type: 'number', value: Number(this.read(46, 57)) };
      else if (/[a-z]/.test(first)) yield { type: 'name', value: this.read(97, 122) };
      else yield { type: this.text.charAt(this.#at++) };
    }
  }

  read(lowest, highest) {
    let word = '';
    for (let code; (code = this.text.charCodeAt(this.#at)) >= lowest && code <= highest; ) word += this.text[this.#at++];
    return word;
  }
}

function parse(tokens, level = 0) {
  if (level === 2) {
    const token = tokens.shift();
    if (token?.type !== '(') return token;
    const inner = parse(tokens);
    if (tokens.shift()?.type !== ')') throw new SyntaxError('a bracket is open');
    return inner;
  }
  let left = parse(tokens, level + 1);
  while (tokens.length > 0 && ['+-', '*/'][level].includes(tokens[0].type))
    left = { type: tokens.shift().type, left, right: parse(tokens, level + 1) };
  return left;
}

function evaluate({ type, value, left, right }, scope) {
  if (left === undefined) return typeof value === 'string' ? scope[value] : value;
  const [a, b] = [evaluate(left, scope), evaluate(right, scope)];
  switch (type) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    default:
      return type === '*' ? a * b : a / b;
  }
}

class Body extends EventEmitter {
  constructor(x, y) {
    super();
    Object.assign(this, { x, y });
  }

  get distance() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }

  move(dx, dy = -dx) {
    this.x += dx;
    this.y += dy;
    if (this.distance > 9.5) this.emit('far', this);
  }
}

class Anchor extends Body {
  move(...steps) {
    super.move(...steps.map((step) => step / 8));
  }
}

function wrap(next) {
  return function () {
    return next.apply(this, arguments) + 1;
  };
}

const [recent, bytes] = [new Map(), new Uint8Array(64)];

const KINDS = {
  parser(i) {
    const text = `(width + ${i % 50}.5) * height - 12 / (depth + ${i % 9}${i % 40 ? ')' : ''}`;
    try {
      return Math.round(evaluate(parse([...new Lexer(text).tokens()]), { width: i, height: 3, depth: 2 }));
    } catch (error) {
      return error.stack ? error.message.length : 0;
    }
  },
  records(i) {
    const { customer, lines, ...rest } = JSON.parse(JSON.stringify(order(i)));
    const flat = { ...rest, ...customer, total: lines.reduce((sum, line) => sum + line.price * line.units, 0) };
    const counts = {};
    for (const key in flat) if (Object.hasOwn(flat, key) && flat[key] != null) counts[key] = String(flat[key]).length;
    delete counts.note;
    if (i % 20 === 0) deepStrictEqual(lines, order(i).lines);
    return Object.entries(counts).filter(([key, size]) => key.length < size || 'note' in counts).length;
  },
  text(i) {
    const line = `2026-03-${10 + (i % 18)}T08:00:00Z  GET /Users/${i}/café?page=${i % 9}&q=a%20b ${(i / 7).toFixed(2)}ms`;
    const [time, , target, took] = line.trim().split(/\s+/);
    const { path, query } = /^(?<path>[^?]*)\?(?<query>.*)$/.exec(target).groups;
    const slug = path.toLowerCase().replace(/[^a-z0-9]+/g, (run) => '-'.repeat(run.length));
    const pairs = query.split('&').map((pair) => decodeURIComponent(pair.slice(pair.indexOf('=') + 1)));
    const report = [slug.padEnd(30), ...pairs, new Date(time).toISOString().substring(0, 10)].join('|');
    return report.startsWith('-') ? report.length + parseInt(took, 10) : 0;
  },
  classes(i) {
    const bodies = [new Body(i % 11, 1), new Anchor(2, i % 13), new Body(0.5, 0.25)];
    let far = 0;
    bodies.forEach((body) => body.once('far', () => far++));
    for (let step = 0; step < 4; step++) for (const body of bodies) body.move(step);
    return wrap(Math.max).call(null, far, bodies.filter((body) => body instanceof Anchor).length);
  },
  collections(i) {
    const key = `user:${(i * 31) % 700}`;
    const seen = recent.get(key) ?? new Set();
    recent.delete(key);
    recent.set(key, seen.add(i % 16));
    if (recent.size > 500) recent.delete(recent.keys().next().value);
    const sorted = [...seen].concat(i % 5, 3).sort((a, b) => a - b);
    let hash = sorted.splice(1, 1).pop();
    for (let at = 0; at < bytes.length; at++) hash = ((hash << 5) ^ (hash >>> 3) ^ (bytes[at] += sorted.length)) & 0xffff;
    return hash;
  },
};

let checksum = 0;
for (let i = 0; i < count; i++) checksum = (checksum + KINDS[kind](i)) % 1_000_003;
console.log(`checksum ${checksum}`);
