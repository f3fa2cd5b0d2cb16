/** An EVP_PKEY. */
interface KeyHandle {
  readonly isKeyHandle: never;
}

/** OpenSSL's parameters, by its names. Bytes inside an array are an integer, the highest first. */
type CryptoParams = Record<string, string | number | Uint8Array | [Uint8Array] | undefined>;

/** Each throws OpenSSL's error if it fails. A `number` that answers a question is 0 or 1. */
interface CryptoOperations {
  /** With a key, an HMAC. `size` is that of an extendable hash, or -1. */
  digest(name: string, key: Uint8Array | undefined, data: Uint8Array, size: number): Uint8Array;
  /** The tag, if `tagSize` is not 0, follows the ciphertext. */
  cipher(
    name: string,
    encrypt: boolean,
    key: Uint8Array,
    iv: Uint8Array,
    additional: Uint8Array | undefined,
    tagSize: number,
    data: Uint8Array,
  ): Uint8Array;
  /** Only for the hashes that digests.js calls `direct`. */
  pbkdf2(digest: string, password: Uint8Array, salt: Uint8Array, iterations: number, size: number): Uint8Array;
  kdf(name: string, size: number, params: CryptoParams): Uint8Array;

  /** If `hashed`, the data is a digest, whose name is among the parameters. */
  sign(key: KeyHandle, digest: string | undefined, params: CryptoParams, data: Uint8Array, hashed: boolean): Uint8Array;
  verify(
    key: KeyHandle,
    digest: string | undefined,
    params: CryptoParams,
    data: Uint8Array,
    hashed: boolean,
    signature: Uint8Array,
  ): number;
  /** `step` is one of RSA_STEPS in keys.js. */
  rsa(key: KeyHandle, step: number, params: CryptoParams, data: Uint8Array): Uint8Array;
  agree(key: KeyHandle, peer: KeyHandle, params?: CryptoParams): Uint8Array;

  /** A `domain` is generated from its parameters first, unless it is `given` by them. */
  generate(type: string, params?: CryptoParams, domain?: CryptoParams, given?: boolean): KeyHandle;
  assemble(type: string, isPrivate: boolean, params: CryptoParams): KeyHandle;
  /** `structure` is one of STRUCTURES in keys.js. For PEM, it only says whether a public key will do. */
  decode(structure: number, pem: boolean, data: Uint8Array, passphrase?: Uint8Array): KeyHandle;
  encode(key: KeyHandle, structure: number, pem: boolean, cipher?: string, passphrase?: Uint8Array): Uint8Array;
  check(key: KeyHandle, isPrivate: boolean): number;
  sameKey(a: KeyHandle, b: KeyHandle): number;
  /** OpenSSL's short name. */
  keyType(key: KeyHandle): string;
  keyBytes(key: KeyHandle, param: string): Uint8Array;
  keyInteger(key: KeyHandle, param: string): Uint8Array;
  /** -1 if it has none. */
  keyNumber(key: KeyHandle, param: string): number;
  keyText(key: KeyHandle, param: string): string | undefined;

  /** A point, or else the curve's generator, times a private key, or else one. */
  multiply(curve: string, factor: Uint8Array | undefined, point: Uint8Array | undefined, form: number): Uint8Array;
  power(base: Uint8Array, exponent: Uint8Array, modulus: Uint8Array): Uint8Array;
  prime(bits: number, safe: boolean, step?: Uint8Array, remainder?: Uint8Array): Uint8Array;
  isPrime(candidate: Uint8Array): number;
  /** The prime of the MODP group with this number. */
  groupPrime(number: number): Uint8Array;
  /** The flags of DH_check(). */
  checkGroup(prime: Uint8Array, generator: Uint8Array): number;
}

declare module 'native:operations' {
  export const now: CryptoOperations;
  /** The same on the work pool. The arguments are copied at once. */
  export const later: {
    [Name in keyof CryptoOperations]: (
      callback: (error: any, result: ReturnType<CryptoOperations[Name]>) => void,
      ...given: Parameters<CryptoOperations[Name]>
    ) => void;
  };
}
