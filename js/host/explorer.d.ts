/** The search of `phased explore`. Anywhere else, the functions do nothing and give the ordinary answer. */
declare module 'native:explorer' {
  /** Whether this is a run of a search, or a replay of one. */
  export const active: boolean;
  /** The text of `--grep`. */
  export const grep: string | undefined;
  /** Whether `--async-mocks` was given. */
  export const asyncMocks: boolean;
  /** A test is about to begin. If it is `alone`, its orders are searched apart from those of earlier tests. */
  export function testBegan(title: string, alone: boolean, isSubtest: boolean): void;
  /** For `--junit`. */
  export function testEnded(state: 'passed' | 'failed' | 'skipped', title: string, message: string): void;
  /**
   * A number below `count`, which is at most 255. The search tries each, and 0 is the ordinary one.
   * The same schedule must always lead to the same calls.
   */
  export function choose(count: number): number;
  /** How many decisions of this run have differed from the ordinary ones so far. */
  export function departures(): number;
  /** After an answer other than 0, puts that decision into words for the report. */
  export function explain(sentence: string): void;
  /** Between two requests of one file call: whether to return to the loop, so that callbacks see it half done. */
  export function pause(nextPath: unknown): boolean;
  /** With `--faults`: after how many bytes this message of TLS is parted into two chunks, or 0. */
  export function split(bytes: Uint8Array): number;
  /** The script has used an API that we lack. This ends the search, whether or not the error is caught. */
  export function lacks(feature: string): void;
  /** Ends the search with status 2, because the program cannot be run at all. */
  export function refuse(reason: string): void;
}
