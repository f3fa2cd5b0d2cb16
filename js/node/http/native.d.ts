/** The method or status, the URL or status text, the version, names and values in turn, and flags. */
type HttpHead = [first: any, text: string, major: number, minor: number, fields: string[], flags: number];

interface HttpParser {
  /** The next head, or a PARSED_ event. Give it the same bytes until PARSED_ALL, or until `rewind`. */
  next(bytes: Uint8Array): HttpHead | number;
  /** No more bytes will come. */
  finish(): number;
  /** The message whose head was just read has no body, and may be the last of this protocol. */
  skipBody(upgrade: boolean): void;
  /** How many of the bytes are used. */
  offset(): number;
  rewind(): void;
  /** The rest of the bytes is lost, so whatever follows them is an error. */
  abandon(): void;
  /** After PARSED_BODY: how many bytes before the offset are that. */
  bodySize(): number;
  /** After PARSED_MESSAGE. */
  trailers(): string[] | undefined;
  /** After PARSED_ERROR. */
  failure(): [code: string, reason: string];
  /** Whether it is between messages. */
  isIdle(): boolean;
}

declare module 'native:http_parser' {
  export const PARSED_ALL: number, PARSED_BODY: number, PARSED_MESSAGE: number;
  export const PARSED_UPGRADE: number, PARSED_ERROR: number;
  export const STRICT: number, RELAXED_VALUES: number, LENIENT: number;
  /** The flags of a head. */
  export const HAS_HOST: number, HAS_EXPECT: number, HAS_LENGTH: number, HAS_CODING: number;
  export const KEEP_ALIVE: number, UPGRADE: number;

  export function open(readsResponses: boolean, maxHeadSize: number, strictness: number, maxFields?: number): HttpParser;
}

/** Header and trailer fields. In a `list`, names and values take turns. */
declare module 'native:http_fields' {
  /** What `render` saw: a field of that name, or CLOSE, PERSIST or CHUNKED for its value. */
  export const CONNECTION: number, CLOSE: number, PERSIST: number, CODING: number, CHUNKED: number;
  export const LENGTH: number, DATE: number, EXPECT: number, TRAILER: number, KEEP_ALIVE: number;
  /** A Content-Disposition that is not ASCII. */
  export const FILE_NAME: number;

  export function isToken(name: unknown): boolean;
  /** The name in lower case, or nothing if it is no token. */
  export function keyOf(name: unknown): string | undefined;
  /** A `relaxed` value may have any control character but NUL, CR and LF. */
  export function isValue(value: unknown, relaxed?: boolean): boolean;
  /** Adds the fields, by names in lower case. With `joins`, no repeated field is dropped. */
  export function collect<T extends object>(into: T, list: unknown[], joins: unknown): T;
  /** The lines, or else the index of the first field that is not valid. */
  export function render(list: unknown[], relaxed: boolean): [lines: string, seen: number, length: number] | number;
}

/** Exchanges in a trace. It has nothing in a run that is not traced. */
declare module 'native:http_trace' {
  export const isTraced: number | undefined;
  /** Gives the number for `end`. */
  export function begin(served: boolean, method: string, url: string): number;
  export function end(number: number, how: string): void;
}
