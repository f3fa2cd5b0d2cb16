/** What a child process starts with. */
interface Command {
  file: string;
  /** In these two, each word ends with a NUL. */
  args: string;
  env: string;
  /** Empty for this process's. */
  cwd: string;
  /** For each of the child's descriptors: one of ours, IGNORE or PIPE. */
  streams: number[];
  detached: boolean;
  /** -1 for this process's. */
  uid: number;
  gid: number;
}

interface ProcessHandle {
  /** A negative errno if it did not start. */
  pid: number;
  /** Our descriptor of each pipe, else -1. They are the caller's, even if it did not start. */
  ends: number[];
  /** Returns 0 or a negative errno. */
  kill(signal: number): number;
  ref(referenced: boolean): void;
}

/** An `ending` is an exit code, or a signal's number below zero. */
declare module 'native:child_process' {
  export const IGNORE: number, PIPE: number;
  export function spawn(command: Command, exited: (ending: number) => void): ProcessHandle;
  /** Waits for its end, and gives the output of each stream. `pid` is 0 if it did not start. */
  export function run(
    command: Command,
    input: Uint8Array | undefined,
    milliseconds: number,
    maxOutput: number,
    stopSignal: number,
  ): ArrayBuffer[] & { errno: number; pid: number; ending: number };
}

/** A Unix socket between two processes, which carries whole messages and descriptors. It lives until it is closed. */
interface MessagePipe {
  /** A line with its newline, or bytes. Gives 0 if it is sent, 1 if `written` will follow, or a negative errno. */
  send(message: string | Uint8Array, descriptor?: number): number;
  /** The descriptor that came last, which is then the caller's, or a negative number. */
  takeDescriptor(): number;
  /** Bytes that the kernel has yet to take. */
  queued(): number;
  ref(referenced: boolean): void;
  close(): void;
}

declare module 'native:message_pipe' {
  /**
   * Takes over the descriptor, or gives nothing if that is no socket. A message is a line of text, or if
   * `binary`, bytes behind their count in 32 big-endian bits. A number for `received` is the end.
   */
  export function open(
    fd: number,
    binary: boolean,
    received: (messages: (string | ArrayBuffer)[] | number) => void,
    written: (status: number) => void,
  ): MessagePipe | undefined;
}
