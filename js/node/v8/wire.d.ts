/** What the script sets on a writer or a reader before it calls `value`. */
interface WireHooks {
  /** Each object so far, by the number with which later values refer to it. */
  objects: unknown[];
  /** Whether this is a message of `child_process`, whose host objects say first whether they are views. */
  isMessage: boolean;
}

interface WireWriter extends WireHooks {
  /** Writes a value that is no plain object, array, string, number, boolean, null or undefined. */
  other(value: unknown): void;
  value(value: unknown): this;
  byte(byte: number): this;
  varint(number: number): this;
  double(number: number): this;
  raw(bytes: Uint8Array): this;
  /** All that has been written. */
  take(): ArrayBuffer;
}

/** Each method throws where the bytes end too soon. */
interface WireReader extends WireHooks {
  /** Reads what follows a tag of those other values. */
  other(tag: number): unknown;
  value(): unknown;
  byte(): number;
  varint(): number;
  double(): number;
  raw(size: number): ArrayBuffer;
  /** Passes over the tag if it comes next. */
  skip(tag: number): boolean;
}

declare module 'native:v8_writer' {
  export function open(): WireWriter;
}

declare module 'native:v8_reader' {
  export function open(bytes: Uint8Array): WireReader;
}
