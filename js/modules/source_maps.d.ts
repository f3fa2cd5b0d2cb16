/** Where transformed code was first written. Every frame of the runtime is mapped by these. */
declare module 'native:source_maps' {
  /** `file` is the name that the code is compiled under, and `mappings` is that field of its source map. */
  export function set(file: string, mappings: string): void;
  /** The same place, if the file has no map. Lines and columns count from 1. */
  export function original(file: string, line: number, column: number): [line: number, column: number];
}
