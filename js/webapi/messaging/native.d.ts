/**
 * One end of a channel. Once it is closed or transferred, its methods do nothing and return false.
 * Unless it is held, it is closed when it is collected.
 */
interface PortHandle {
  /** `value` is a Uint8Array for the kinds that are plain bytes, and the error for UNREADABLE. */
  listen(callback: (kind: number, value: any, transferred: object[] | undefined) => void): void;
  hold(): void;
  /** Messages wait until this. CLOSE is told whenever none is waiting. */
  start(): void;
  stop(): void;
  ref(): void;
  unref(): void;
  hasRef(): boolean;
  isOpen(): boolean;
  /** Node's way to begin closing: it posts nothing more, and only a visit under way goes on. */
  quit(): void;
  close(): void;
  /** `transfer` is from transfersOf() of transfer.js. */
  post(value: unknown, transfer: object[] | undefined): void;
  /** Takes the next message now. */
  receive(): { message: any } | undefined;
}

declare module 'native:ports' {
  export function pair(): [PortHandle, PortHandle];
  /** A port whose peers are all others of this name, on any thread. */
  export function broadcaster(name: string): PortHandle;

  export const VALUE: number, UNREADABLE: number, CLOSE: number;
  /** These reach only a worker's parent. EXIT comes last, with the code as a 32-bit integer. */
  export const ONLINE: number, STDOUT: number, STDERR: number, FAILURE: number, EXIT: number;
}

interface ThreadHandle {
  readonly id: number;
  /** Interrupts it. EXIT follows. */
  terminate(): void;
  /** After EXIT. Without this, the thread is ended and freed with its parent's runtime. */
  forget(): void;
}

declare module 'native:threads' {
  /** 0 on the main thread. */
  export const id: number;
  export const MAX_WORKERS: number, TOO_MANY: number;

  /**
   * Runs the `Lifecycle` of `entry` on a new thread, which takes `far` over and reports to `near`.
   * With `rests`, the thread waits for messages for as long as the page lives.
   * Returns TOO_MANY or another negative errno if it cannot start.
   */
  export function start(
    near: PortHandle,
    far: PortHandle,
    entry: string,
    file: string,
    rests: boolean,
  ): ThreadHandle | number;

  /** Only in a worker, and once. */
  export function takeOwnPort(): PortHandle;
  /** Only in a worker: sends a clone to the parent, as FAILURE. */
  export function fail(value: unknown): void;
}
