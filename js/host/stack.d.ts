/** The part of V8's CallSite that our own modules use. A function written in C has no file, line or column. */
interface CallSite {
  getFunctionName(): string | null;
  getFileName(): string | null | undefined;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
}

declare module 'native:stack' {
  /** Every running function, innermost first, whatever a script has done to `Error`. */
  export function callSites(): CallSite[];
  /** The line of a syntax error, or that of another error's innermost frame. 0 if it has none. */
  export function lineOf(error: unknown): number;
}
