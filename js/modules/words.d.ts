/** Searches JavaScript without compiling it. */
declare module 'native:words' {
  /**
   * The offsets of a keyword or name in the code: not in a comment, string or regular expression.
   * With `outermost`, only those outside all brackets, and none if the brackets seem not to match.
   */
  export function findWord(source: string, word: string, outermost?: boolean): number[];
}
