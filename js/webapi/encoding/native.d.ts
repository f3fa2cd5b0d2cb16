/** Text to bytes and back. An `encoding` is a number from `encodingId` of codec.js. */
declare module 'native:codec' {
  export function encode(text: string, encoding: number): ArrayBuffer;
  /** Writes as many whole characters as fit between the offsets, and returns the count of bytes. */
  export function write(target: Uint8Array, encoding: number, start: number, end: number, text: string): number;
  /** Offsets past the end mean the end. */
  export function decode(bytes: ArrayBufferView, encoding: number, start?: number, end?: number): string;
  export function utf8Length(text: string): number;
  export function isAscii(bytes: Uint8Array): boolean;
  export function isUtf8(bytes: Uint8Array): boolean;
  /** How many bytes at the end begin a UTF-8 character that more bytes could finish. */
  export function unfinished(bytes: Uint8Array): number;
}

/** The C library's converters, for legacy character sets. */
declare module 'native:iconv' {
  interface Converter {
    /**
     * The text, how many bytes were used, and whether U+FFFD stands for any.
     * Unless this is the `last` call, an unfinished character at the end is left unused.
     */
    convert(bytes: Uint8Array, last: boolean): [string, number, boolean];
  }
  /** The character set with this label, which is in lower case. Its `charset` is the name that `open` takes. */
  export function find(label: string): { name: string; charset: string; oneByte: boolean } | undefined;
  /** Nothing if the system lacks that character set. */
  export function open(charset: string): Converter | undefined;
}
