declare module 'native:url' {
  /** The standard's percent-encode sets. FORM also writes a space as "+". */
  export const CONTROL: number, FRAGMENT: number, QUERY: number, SPECIAL_QUERY: number;
  export const PATH: number, FILE_NAME: number, USERINFO: number, FORM: number;

  /** Percent-encodes the UTF-8 of `text`. */
  export function escape(text: string, set: number): string;
  /** The UTF-8 of `text`, with each valid %XX replaced by its byte. */
  export function unescape(text: string): Uint8Array;
  /** Drops the spaces and controls around the text, and the tabs and line breaks in it. */
  export function clean(text: string): string;
  /**
   * libcurl's parts of a URL, or of a reference resolved against it: user, password, host, port, path, query and
   * fragment. Nothing if it refuses either.
   */
  export function parse(url: string, reference?: string): (string | undefined)[] | undefined;
  /** What libcurl makes of a URL's host, in ASCII, or nothing if it refuses it. */
  export function asciiHost(url: string): string | undefined;
  /** A domain with its Punycode labels decoded, or nothing if one is invalid. */
  export function toUnicode(domain: string): string | undefined;
}
