/** The number of a watched path, whether the event is a rename, and the entry's name, which is empty for the path itself. */
type FileEvent = [number, boolean, ArrayBuffer];

/** It lives until it is closed. */
interface FileMonitor {
  /** For `watch` steps. */
  descriptor(): number;
  /** Some of the events that wait, if any do. */
  read(): FileEvent[];
  /** Takes what a `watch` step gave. */
  remove(number: number): void;
  ref(referenced: boolean): void;
  /** Runs the callback once more, after the drain. */
  again(): void;
  close(): void;
}

declare module 'native:monitor' {
  /** `callback` runs in each poll phase that finds events. A failure gives a negative errno. */
  export function open(callback: () => void): FileMonitor | number;
}
