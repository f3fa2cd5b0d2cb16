/** A running hash or HMAC. Text is taken as UTF-8, and must be well formed. */
interface Hasher {
  update(data: string | Uint8Array): void;
  /** It starts afresh after this. */
  digest(): ArrayBuffer;
  copy(): Hasher;
}

declare module 'native:crypto' {
  /** Block sizes in bytes, by OpenSSL's names. An algorithm's place here is its number. */
  export function algorithms(): Record<string, number>;
  /** With a key, an HMAC. */
  export function hasher(algorithm: number, key?: string | Uint8Array): Hasher;
  export function fillRandom(bytes: Uint8Array): void;
  /** A version 4 UUID from the 16 random bytes at `offset`. */
  export function uuid(bytes: Uint8Array, offset: number): string;
  /** In a time that depends only on their lengths. */
  export function equal(a: Uint8Array, b: Uint8Array): boolean;
}
