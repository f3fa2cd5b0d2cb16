/** What a window needs that JavaScript cannot do. */
declare module 'native:window' {
  /** An object that has the properties for which `find` gives an object. For the global's prototype chain. */
  export function namedProperties(prototype: object, find: (name: string) => unknown): object;
  /** Blocks for a line of standard input, and returns it without its end; null at the end of input. */
  export function readLine(): string | null;
  export function workingFolder(): string;
}
