declare module 'native:bytes' {
  /** -1, 0 or 1. */
  export function compare(a: Uint8Array, b: Uint8Array): number;
  /** Copies as much as fits, and returns how much. The two may overlap. */
  export function copy(source: Uint8Array, target: Uint8Array, to: number, start: number, end: number): number;
  /** The nearest match from an offset, at a multiple of `step`, or -1. A negative step searches backward. */
  export function search(haystack: Uint8Array, needle: Uint8Array, from: number, step: number): number;
  /** Reverses each group of `width` bytes. */
  export function swap(bytes: Uint8Array, width: number): void;
}

declare module 'native:buffer_numbers' {
  export const SIGNED: number, FLOAT: number, HIGH_FIRST: number;
  /** A Buffer method. `format` is those flags plus a width in bytes, or 0 for a width that the caller gives. */
  export function reader(name: string, format: number): Function;
  export function writer(name: string, format: number): Function;
}
