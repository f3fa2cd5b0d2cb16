/** A source as the engine's parser reads it. A regular expression is there only as its first `/`. */
interface Tokens {
  /** The index of each token that is written just so. */
  find(text: string): number[];
  /** A token as it is written, or '' if there is none. */
  at(index: number): string;
  /** Where each begins in the source. Those of CommonJS's wrapper are outside it. */
  starts(): number[];
  /** All of the source up to a token. */
  textBefore(index: number): string;
}

/** Both throw for a syntax error. */
declare module 'native:tokens' {
  export function tokenizeCommonJs(source: string): Tokens;
  export function tokenizeModule(source: string): Tokens;
}
