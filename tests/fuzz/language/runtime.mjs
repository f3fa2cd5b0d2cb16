// Keeps runner.cjs running under Node or phased, so that a program costs no process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const PATIENCE_MS = 20_000;
const runner = fileURLToPath(new URL('runner.cjs', import.meta.url));

class Process {
  #stderr = '';

  constructor(program, args, zone) {
    this.child = spawn(program, [...args, runner], { env: { ...process.env, TZ: zone } });
    this.child.stdin.on('error', () => {});
    this.child.stderr.on('data', (text) => (this.#stderr += text));
    this.answers = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    this.ended = once(this.child, 'close').then(
      ([status, signal]) => status !== 0 && `${signal ?? `exit ${status}`}\n${this.#stderr}`,
    );
  }

  async ask(source) {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), PATIENCE_MS);
    this.child.stdin.write(`${JSON.stringify(source)}\n`);
    const { value } = await this.answers.next();
    clearTimeout(timer);
    return value;
  }
}

export class Runtime {
  #processes = new Map();

  constructor(program, args) {
    Object.assign(this, { program, args });
  }

  /** What a program logs. A first line `// zone: NAME` sets its time zone. */
  async run(source) {
    const zone = /^\/\/ zone: (\S+)/.exec(source)?.[1] ?? 'UTC';
    if (!this.#processes.has(zone)) this.#processes.set(zone, new Process(this.program, this.args, zone));
    const running = this.#processes.get(zone);
    const answer = await running.ask(source);
    if (answer) return { text: JSON.parse(answer) };
    this.#processes.delete(zone);
    return { broke: true, text: `a crash or a hang: ${await running.ended}` };
  }

  /** Promises the last words of each process that fails as it ends, as one with a sanitizer does after a leak. */
  async close() {
    const processes = [...this.#processes.values()];
    this.#processes.clear();
    for (const { child } of processes) child.stdin.end();
    return (await Promise.all(processes.map(({ ended }) => ended))).filter(Boolean);
  }
}
