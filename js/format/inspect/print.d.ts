/** printer.js has the class. A `level` is how deep a value lies, and a `step` adds to the indentation. */
type Printer = InstanceType<typeof import('./printer.js').Printer>;

/** `name` is that of the object's class, or null if it has no prototype. */
type Identity = { name: string | null; tag: string; brand: string; level: number };

/** How an object looks. Its entries follow in the order of `indexed`, `values`, `items`, `keys` and `inherited`. */
interface Shape {
  /** Up to the opening bracket. */
  open: string;
  /** It is an array. */
  indexed?: boolean;
  /** What it holds, as far as the options allow. */
  values?: unknown[];
  items?: () => string[];
  /** The properties to list, if not all its own. */
  keys?: (string | symbol)[];
  inherited?: string[];
  /** The values are a Map's keys and values in turn. */
  keyed?: boolean;
  /** Each value is a pair, which lies no deeper than a single value would. */
  paired?: boolean;
  /** How many values were left out. */
  more?: number;
  /** Short entries may stand in columns. */
  list?: boolean;
  /** What precedes the brackets. */
  base?: string;
  /** All of it, when there is nothing to list. */
  alone?: string;
  /** All of it, when it lies too deep. */
  brief?: string;
  /** What to call it there, if it has no prototype. */
  kind?: string;
}

/** The primitives of inspection that work on each character. */
declare module 'native:print' {
  /** The columns that it takes in a terminal. */
  export function width(text: string): number;
  /** A string literal, with the quotes that need the fewest escapes. */
  export function quote(text: string): string;
  /** The same, unless the key can stand as it is. */
  export function quoteKey(key: string): string;
  /** The inside of a literal in single quotes. */
  export function escape(text: string): string;
  /** The first bytes, as in `01 02`. */
  export function hex(bytes: Uint8Array, count: number): string;
  /**
   * Fills in the placeholders of the first value, and adds the rest. `convert` gets each value but a string,
   * with the code of its placeholder's letter or 0. If `bare`, it is spared other primitives too.
   */
  export function format<T>(
    values: unknown[],
    count: number,
    bare: boolean,
    convert: (value: unknown, letter: number, options: T) => string,
    options: T,
  ): string;
  /** Whether FORCE_COLOR, NO_COLOR and TERM allow colours on a terminal, or on something else. */
  export function wantsColor(terminal: boolean): boolean;
}
