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
  /** Nothing unless the value is plain data. */
  export function plain(
    value: unknown,
    breakLength: number,
    compact: number,
    maxArrayLength: number,
    depth: number,
  ): string | undefined;
  /** Whether FORCE_COLOR, NO_COLOR and TERM allow colours on a terminal, or on something else. */
  export function wantsColor(terminal: boolean): boolean;
}
