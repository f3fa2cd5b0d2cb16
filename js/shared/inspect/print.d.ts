/** One call of util.inspect, until that returns. A `level` is how deep a value lies; a `step` adds to the indentation. */
interface Walk {
  readonly options: Record<string, any>;
  readonly stylize: ((text: string, kind: string) => string) | undefined;
  readonly indent: number;
  readonly depth: number;
  readonly mostItems: number;
  value(value: unknown, level: number, step?: number): string;
  /** An object that is no proxy, without its `inspect.custom`. Its getters are called on `receiver`. */
  object(object: object, level: number, receiver: object): string;
  /** `key: value`, of an object at this level. Without a holder, just the key. */
  property(key: string | symbol, level?: number, holder?: object, receiver?: object): string;
  /** A shape that stands for no object. */
  enclosed(shape: object, level: number): string;
  unstyled(primitive: unknown): string;
  /** The name of its class; null if it has no prototype. */
  nameOf(object: object, level: number): string | null;
  /** While `act` runs, meeting the object again is a cycle. */
  within<T>(object: object, act: () => T): T;
}

/** The text of inspected values. */
declare module 'native:print' {
  /** The columns that it takes in a terminal. */
  export function width(text: string): number;
  /** `01 02 ... 3 more bytes`. */
  export function hexBytes(bytes: Uint8Array, most: number): string;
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
  /** Makes the function that inspects a value, given all of the options. */
  export function makeShow(
    custom: symbol,
    toStringTag: symbol,
    error: ErrorConstructor,
    anyProxy: object,
  ): (value: unknown, options: object, stylize: Walk['stylize']) => string;
  /** Whether FORCE_COLOR, NO_COLOR and TERM allow colours on a terminal, or on something else. */
  export function wantsColor(terminal: boolean): boolean;
}
