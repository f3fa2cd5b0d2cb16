/** The operating system's view of this process. A call that fails throws Node's error. */
declare module 'native:process' {
  export const platform: string, arch: string;
  /** The process, its parent, and the real and effective user and group. */
  export function ids(): [pid: number, ppid: number, uid: number, euid: number, gid: number, egid: number];
  /** The loop's clock, which all threads share. */
  export function clock(): [seconds: number, nanoseconds: number];
  export function nanoseconds(): bigint;
  /** One of the variables that the process started with. */
  export function variable(name: string): string | undefined;
  /** `NAME=value` for each variable. */
  export function environment(): string[];
  /** Changes local time for every thread. Without a name, the machine's zone applies. */
  export function setTimeZone(name?: string): void;
  export function cwd(): string;
  export function chdir(path: string): void;
  /** Returns 0 or a negative errno. */
  export function kill(pid: number, signal: number): number;
  /** Such as "TERM"; nothing for a number that has no name. */
  export function signalName(signal: number): string | undefined;
  /** Sets the mask if one is given. Returns the former one. */
  export function umask(mask?: number): number;
  export function abort(): never;
  /** The fields of getrusage(), in its order; times in microseconds. */
  export function resourceUsage(): number[];
  /** What the engine has allocated, what it uses of that, and array buffers, in bytes. */
  export function heapUsage(): [number, number, number];
  export function glibcVersion(): string;
  /** Of what keeps the loop alive. */
  export function activeCounts(): [timers: number, immediates: number, others: number];
  /** Of a terminal. */
  export function windowSize(fd: number): [columns: number, rows: number] | [];
  /** Of standard input. Returns 0 or a negative errno. */
  export function setRawMode(raw: boolean): number;
}

/** Events from outside. Each source calls back in the poll phase until it is closed. */
declare module 'native:process_sources' {
  export type Source = Omit<Scheduled, 'hasRef'>;
  export function onSignal(signal: number, callback: () => void): Source;
  /** The callback gets what standard input had: no bytes at its end, or a negative errno. */
  export function onInput(callback: (read: Uint8Array | number) => void): Source;
}

/** The process's user and groups. A call that fails throws Node's error, and a simulated run may change nothing. */
declare module 'native:process_identity' {
  export function userNamed(name: string): number | undefined;
  export function groupNamed(name: string): number | undefined;
  export function setuid(id: number): void;
  export function seteuid(id: number): void;
  export function setgid(id: number): void;
  export function setegid(id: number): void;
  /** The bytes of a Uint32Array. */
  export function getGroups(): Uint8Array;
  export function setGroups(groups: Uint32Array): void;
  /** Returns false if no user has that number. */
  export function initGroups(user: string | number, extraGroup: number): boolean;
}
