/**
 * A job, its path or descriptor, an operand (a second path, bytes, or the prototype for stat), flags, and two numbers:
 *
 * | Job                    | Numbers          | Result                                                    |
 * | ---------------------- | ---------------- | --------------------------------------------------------- |
 * | open, access, mkdir... | mode             | what the system call returns                              |
 * | read, write, truncate  | 0, offset        | the same                                                  |
 * | writeFile              | mode, 1 to sync  | 0                                                         |
 * | readFile               | mode             | an ArrayBuffer                                            |
 * | chown                  | user, group      | 0                                                         |
 * | utimes                 | seconds, seconds | 0                                                         |
 * | stat                   | 1 for bigints    | a Stats, whose `Ns` fields lack the whole milliseconds    |
 * | statfs                 | 1 for bigints    | a StatFs                                                  |
 * | watch                  |                  | its number in the monitor whose descriptor is in `flags` |
 * | list                   | 1 for bytes      | a name, its d_type, a name...                             |
 * | realpath, readlink     | 1 for bytes      | a string or an ArrayBuffer                                |
 *
 * If its second number is 1, a stat tells only `dev`, `ino` and the type, which no change inside a folder affects.
 */
type FileStep = [number, string | Uint8Array | number, (string | object | null)?, number?, number?, number?];

declare module 'native:fs' {
  /** Whether this is a run of compare or explore. */
  export const simulated: boolean;
  /** The number of each job. */
  export const jobs: Record<string, number>;
  /** Node's `fs.constants` that differ between systems, and AT_SYMLINK_NOFOLLOW. */
  export const flags: Record<string, number>;
  /** Subtracted from the errno of readFile or writeFile if it was not the opening that failed. */
  export const AFTER_OPEN: number;

  /** Does it now. A failure's result is a negative errno. */
  export function perform(step: FileStep): any;
  /** Does it on the work pool, with copies of all that it was given. */
  export function submit(step: FileStep, callback: (result: any) => void): void;
  /** Six random letters and digits. */
  export function randomName(): string;
}
