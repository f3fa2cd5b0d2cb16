/** What the installed OpenSSL offers. The answer is empty if it does not know the name. */
declare module 'native:catalog' {
  export function hashes(): string[];
  export function ciphers(): string[];
  export function curves(): string[];
  export function version(): [number];
  export function digest(name: string): [name: string, longName: string, size: number, extendable: number];
  export function cipher(
    name: string,
  ): [name: string, shortName: string, nid: number, mode: number, blockSize: number, ivSize: number, keySize: number];
  export function cipherName(nid: number): [string | undefined];
}
