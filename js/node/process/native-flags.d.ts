declare module 'native:flags' {
  /** The options of Node's that stood before the program, with their values. */
  export const words: string[];
  /** The name that this process was started by. */
  export const argv0: string;
  /** Frees all that only cycles hold. */
  export function gc(): void;
}
