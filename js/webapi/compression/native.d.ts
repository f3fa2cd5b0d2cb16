/** The library's number and words for a failure, and whether the input only stopped short. */
type CodecFailure = [number: number, message: string, truncated: boolean];

/**
 * What one turn gave. `more` says that the output reached its limit, so the same input needs another turn.
 * Without that, input that is `left` came after the end of the stream.
 */
type CodecOutcome = [output: ArrayBuffer, left: number, more: boolean, ended: boolean, failure?: CodecFailure];

/** One stream of compression or decompression. It takes one turn at a time. */
interface Codec {
  /** A turn, at once. `flush` is one of the library's own values, and `limit` is at most 2 GiB. */
  run(input: Uint8Array, flush: number, limit: number): CodecOutcome;
  /** A turn on the work pool. With no input, it goes on with what the last one left. */
  start(input: Uint8Array | undefined, flush: number, limit: number, done: (outcome: CodecOutcome) => void): void;
  /** Gives Brotli or Zstandard a parameter, before the first turn. Returns whether it was taken. */
  set(parameter: number, value: number): boolean;
  /** These two take effect before the next turn. */
  params(level: number, strategy: number): void;
  reset(): void;
  /** A turn that has begun still calls back. */
  close(): void;
}

declare module 'native:compression' {
  export const ZLIB: number, GZIP: number, RAW: number, EITHER: number, BROTLI: number, ZSTD: number;
  export const PLEDGED_SIZE: number;
  /** Gives a negative errno if it cannot. With `single`, what follows the first member or frame is left. */
  export function open(
    format: number,
    encodes: boolean,
    single: boolean,
    level: number,
    windowBits: number,
    memLevel: number,
    strategy: number,
    dictionary: Uint8Array | undefined,
  ): Codec | number;
  export function crc32(bytes: Uint8Array, checksum: number): number;
}
