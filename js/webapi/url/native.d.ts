declare module 'native:url' {
  /** These are accessors, so spreading one copies nothing. */
  export interface UrlRecord {
    scheme: string;
    username: string;
    password: string;
    host: string | null;
    /** Empty for the scheme's default. */
    port: string;
    path: string;
    /** Whether the path is plain text, as in mailto: and data:. */
    readonly opaque: boolean;
    query: string | null;
    fragment: string | null;
    readonly href: string;
  }

  /** In bytes, of an authority and a path together. A file's path and an opaque one have no limit. */
  export const LONGEST_HEAD: number;

  /** Undefined if it is invalid, and null if it is past that limit. */
  export function parse(input: string, base?: UrlRecord | null): UrlRecord | undefined | null;

  /** Empty for file, and undefined for a scheme that is not special. */
  export function defaultPort(scheme: string): string | undefined;

  /** Each gives a part as a record holds it, or nothing if it is invalid. */
  export function normalHost(scheme: string, text: string): string | undefined;
  export function normalPort(scheme: string, digits: string): string | undefined;
  export function normalPath(scheme: string, text: string): string | undefined | null;
  export function normalQuery(scheme: string, text: string): string;

  /** The standard's percent-encode sets. FORM also writes a space as "+". */
  export const FRAGMENT: number, FILE_NAME: number, USERINFO: number, FORM: number;

  /** Percent-encodes the UTF-8 of `text`. */
  export function escape(text: string, set: number): string;
  /** The UTF-8 of `text`, with each valid %XX replaced by its byte. */
  export function unescape(text: string): Uint8Array;
  /** The same as text, with U+FFFD for what is not UTF-8. */
  export function decode(text: string): string;
  /** The names and values of a form's encoding. */
  export function parsePairs(query: string): [name: string, value: string][];
  /** A domain with its Punycode labels decoded, or nothing if one is invalid. */
  export function toUnicode(domain: string): string | undefined;
}
