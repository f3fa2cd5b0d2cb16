/** The text of inspected values, as layout.h describes it. */
declare module 'native:print' {
  export function quote(text: string): string;
  export function key(name: string): string;
  export function width(text: string): number;
  export const SHALLOW: number, LIST: number, NUMERIC: number;
  /** What stands between an object's brackets. */
  export function layOut(
    entries: string[],
    breakLength: number,
    compact: number,
    maxArrayLength: number,
    indent: number,
    opening: number,
    flags: number,
  ): string;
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
  /** A Map's items are its keys and values in turn. */
  export type Outline = [name: string, kind: number, count: number, ...items: unknown[]];
  /** Nothing unless the value is plain data. */
  export function plain(
    value: unknown,
    breakLength: number,
    compact: number,
    maxArrayLength: number,
    depth: number,
    describe: (object: object) => Outline | false,
  ): string | undefined;
  /** Whether FORCE_COLOR, NO_COLOR and TERM allow colours on a terminal, or on something else. */
  export function wantsColor(terminal: boolean): boolean;
}
