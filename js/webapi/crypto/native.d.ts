/** A running hash or HMAC. Text is taken as UTF-8, and must be well formed. */
interface Hasher {
  update(data: string | Uint8Array): void;
  /** Once. It is text if `encoding` is codec.js's number for hex or a base64, unless it is long. */
  digest(encoding?: number): ArrayBuffer | string;
  copy(size?: number): Hasher;
}

/** An `algorithm` is a name from digests.js. A `size` counts only if the hash is extendable. */
declare module 'native:crypto' {
  /** With a key, an HMAC. */
  export function hasher(algorithm: string, key?: string | Uint8Array, size?: number): Hasher;
  export function hash(
    algorithm: string,
    data: string | Uint8Array,
    encoding?: number,
    size?: number,
  ): ArrayBuffer | string;
  export function fillRandom(bytes: Uint8Array): void;
  /** A version 4 UUID from the 16 random bytes at `offset`. */
  export function uuid(bytes: Uint8Array, offset: number): string;
  /** In a time that depends only on their lengths. */
  export function equal(a: Uint8Array, b: Uint8Array): boolean;
}
