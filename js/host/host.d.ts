/** What an entry module exports. The host calls each as a callback of the loop. */
interface Lifecycle {
  /** Starts the program. */
  main(): void;
  /** A callback threw. If this throws too, the program ends with code 7. */
  uncaught(error: unknown): void;
  /** A drain has ended with news for `takeRejections`. */
  rejections(): void;
  /** Nothing is alive. If this or its drain changes that, the loop goes on. */
  idle(): void;
  /** The end: only microtasks run after this. */
  finish(): void;
}

declare module 'native:host' {
  export const version: string;
  export const options: {
    mode: 'node' | 'node10' | 'browser';
    /** The program's path, or the name to show for `source`. */
    file: string;
    source?: string;
    args: string[];
    html?: string;
    clicks: string[];
    /** The modules of `--require`. */
    preloads: string[];
    polyfill: boolean;
    /** Whether Mocha's globals are wanted. */
    testGlobals: boolean;
    /** Whether `notePaint` and `notePage` have a reader. */
    tracing: boolean;
  };

  /** Writes all of it at once. Returns 0 or a negative errno. */
  export function write(fd: 1 | 2, data: string | Uint8Array): number;
  /** Tells the trace of a DOM change that this frame makes visible. */
  export function notePaint(change: string): void;
  /** Tells it of the document's markup at the end. */
  export function notePage(markup: string): void;
  /** Tells it that nothing caught this, or that nothing handles a promise that was rejected with it. */
  export function noteUncaught(error: unknown): void;
  export function noteUnhandled(reason: unknown): void;
  export function isTerminal(fd: number): boolean;
  /** Sets the code that the program will end with. */
  export function setExitCode(code: number): void;
  /** Ends the program, or only its worker, with no `finally` or microtask. */
  export function exit(code: number): never;
  /** Milliseconds since this runtime began, on the loop's clock. */
  export function now(): number;
  /** How many of those the loop has spent waiting. */
  export function idleTime(): number;

  export function queueMicrotask(callback: () => void): void;
  /** Drains now, unless a drain is running. Only for a stack that holds no user code. */
  export function checkpoint(): void;
  /** Pairs since the last call: a promise, then true for a late handler, or else the context of its rejection. */
  export function takeRejections(): (Promise<unknown> | true | AsyncContext)[];
  /** 0 pending, 1 fulfilled, 2 rejected; -1 for anything but a promise. */
  export function promiseState(value: unknown): number;
  export function promiseResult(promise: Promise<unknown>): unknown;

  /** Runs a classic script in the global scope. */
  export function evaluate(source: string, file: string): any;
  /** A whole file, without its byte order mark: UTF-8, unless that says UTF-16. */
  export function readText(path: string): string;
  export function readBytes(path: string): Uint8Array;
  /** A file's size, or 0 if it has none or is not there. */
  export function sizeOf(path: string): number;
  /** The name and description of a negative errno, or nothing. */
  export function describeErrno(errno: number): [string, string] | [];
}

/** The store of each AsyncLocalStorage. */
type AsyncContext = Map<object, unknown> | undefined;

/** A callback that waits on the loop. */
interface Scheduled {
  ref(): this;
  unref(): this;
  hasRef(): boolean;
  /** Cancels it. */
  close(): this;
}

/** Scheduling for our own modules: the same in every mode, and out of a script's reach. */
declare module 'native:schedule' {
  export const INPUT: number, BLOCKING: number, TIMER: number, MESSAGE: number, NETWORK: number;
  export const DOM: number, VISIBLE: number, BACKGROUND: number, IDLE: number, FRAME: number;

  export function after(milliseconds: number, callback: () => void): Scheduled;
  /** A task from that source in browser mode, else a callback of the next poll phase. */
  export function post(source: number, callback: () => void): Scheduled;
  /** A network task, which explore may delay as it does a response. */
  export function arrive(callback: () => void): void;
  /** The same, for what we do at once and Node does in its work pool. */
  export function asFromPool(callback: () => void): void;
  /** The same, for the answer of a test's mock. */
  export function asFromMock(callback: () => void): void;
  /** From now on, each callback that is scheduled is replaced by what this makes of it. */
  export function setBinder(binder: (callback: Function) => Function): void;
  /** The same replacement, for a callback that waits elsewhere. */
  export function bound<F extends Function>(callback: F): F;
  /** The async context. All that is scheduled here, and every promise job, runs in the one that it was made in. */
  export function context(): AsyncContext;
  /** Makes this the async context, and returns the one that was. */
  export function swapContext(context: AsyncContext): AsyncContext;
  /** A function that calls this one in the async context of this moment. */
  export function inContext<F extends Function>(callback: F): F;
  /** A callback of the next close phase. */
  export function closing(callback: () => void): Scheduled;
  /** `process.nextTick`; a microtask in browser mode. */
  export function nextTick<A extends unknown[]>(callback: (...args: A) => void, ...args: A): void;
}
