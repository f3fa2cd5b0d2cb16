declare module 'native:url' {
  /** The standard's percent-encode sets. FORM also writes a space as "+". */
  export const CONTROL: number, FRAGMENT: number, QUERY: number, SPECIAL_QUERY: number;
  export const FILE_NAME: number, USERINFO: number, FORM: number;

  /** Percent-encodes the UTF-8 of `text`. */
  export function escape(text: string, set: number): string;
  /** The UTF-8 of `text`, with each valid %XX replaced by its byte. */
  export function unescape(text: string): Uint8Array;
  /** Cleans a URL or reference of stray whitespace, and cuts it at its marks. */
  export function split(
    text: string,
  ): [scheme: string | null, rest: string, query: string | null, fragment: string | null];
  /** Encodes a path that is empty or starts with a slash, and resolves its dot segments. */
  export function normalPath(path: string, keepsDriveLetter: boolean): string;
  /** What libcurl's URL parser makes of a host, in ASCII, or nothing if it refuses it. */
  export function parseHost(host: string): string | undefined;
  /** A domain with its Punycode labels decoded, or nothing if one is invalid. */
  export function toUnicode(domain: string): string | undefined;
}
