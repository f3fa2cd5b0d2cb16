declare module 'native:path' {
  /** A path without `.`, any `..` that can be resolved, or a slash that is first, last or doubled. */
  export function stepsOf(path: string): string;
}
