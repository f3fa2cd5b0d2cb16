/** An EVP_CIPHER_CTX. The methods that return a boolean say whether they worked. */
interface CipherHandle {
  update(data: Uint8Array): ArrayBuffer;
  final(): ArrayBuffer;
  getTag(size: number): ArrayBuffer;
  addAdditional(data: Uint8Array): boolean;
  setTag(tag: Uint8Array): boolean;
  /** That of the plaintext, which CCM must know before any additional data. */
  setLength(size: number): boolean;
  setPadding(wanted: boolean): boolean;
}

declare module 'native:cipher' {
  export function open(name: string, encrypt: boolean, key: Uint8Array, iv: Uint8Array, tagSize: number): CipherHandle;
}
