declare module 'native:fetch' {
  /** The most bytes that `collect` holds. */
  export const BUFFER_LIMIT: number;

  /** A request and its response. Unless something is awaited of it, it is paused, and ends when it is collected. */
  export interface Exchange {
    readonly status: number;
    readonly statusText: string;
    readonly url: string;
    readonly redirected: boolean;
    /** Name, value, name, value..., with the names in lower case. */
    readonly rawHeaders: string[];
    /** A header's value, null if there is none, or nothing if there are several. */
    header(name: string): string | null | undefined;
    /** Ours, for a body's stream to hear of an abort between reads. */
    onabort?: (reason: unknown) => void;

    /** Awaits the next chunk, or nothing at the end. Only one thing is awaited at a time. */
    read(onValue: (chunk: Uint8Array | undefined) => void, onError: (error: any) => void): void;
    /** Awaits the rest of the body; as text, it is UTF-8 less a byte order mark. */
    collect(asText: boolean, onValue: (body: any) => void, onError: (error: any) => void): void;
    /** Sends part of a streamed body, or ends it. `onDrain` is told whether more is wanted. */
    write(chunk: Uint8Array | undefined, onDrain: (more: boolean) => void): boolean;
    /** Ends it, and fails what is awaited now or later with `reason`. */
    abort(reason: unknown): void;
  }

  /**
   * Awaits the response. Throws the `fetch failed` error for a request that cannot start.
   * @param headers Name, value, name, value...
   * @param body True if it comes through `write`.
   * @param redirect 0 to follow, 1 to return or 2 to refuse one.
   */
  export function send(
    url: string,
    method: string,
    headers: string[] | undefined,
    body: string | Uint8Array | true | undefined,
    redirect: number,
    onResponse: (exchange: Exchange) => void,
    onError: (error: any) => void,
  ): Exchange;
  /** The same, but it returns only when nothing is awaited, and nothing else runs meanwhile. */
  export const sendAndWait: typeof send;

  /** Whether this is an http: or https: URL that parsing would leave as it is. It may miss some. */
  export function isPlainUrl(url: string): boolean;
  /** Whether this may be a method or a header's name. */
  export function isToken(text: string): boolean;
  /** Whether this is printable ASCII with nothing to trim. */
  export function isPlainValue(text: string): boolean;
}
