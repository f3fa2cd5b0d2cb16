/** Certificates, keys and settings that connections share. Each method throws OpenSSL's error. */
interface TlsContext {
  setVersions(min: number, max: number): void;
  /** Those up to TLS 1.2, and those of TLS 1.3. Either may be empty. */
  setCiphers(list: string, suites: string): void;
  setSigalgs(list: string): void;
  setECDHCurve(list: string): void;
  /** PEM, or nothing for well-known parameters. Returns the size of the prime. */
  setDHParam(pem?: Uint8Array): number;
  setOptions(options: number): void;
  setSessionIdContext(id: Uint8Array): void;
  setSessionTimeout(seconds: number): void;
  setAllowPartialTrustChain(): void;
  /** A certificate and then its chain, in PEM. */
  setCert(pem: Uint8Array): void;
  setKey(pem: Uint8Array, passphrase?: string): void;
  loadPKCS12(bytes: Uint8Array, passphrase?: string): void;
  /** Trusts what the system and the environment name. Returns a source that could not be read, or ''. */
  addRootCerts(): string;
  addCACert(pem: Uint8Array): void;
  addCRL(pem: Uint8Array): void;
  setTicketKeys(keys: Uint8Array): void;
  getTicketKeys(): Uint8Array;
}

/** One end of a connection. It does no I/O: it is given ciphertext, and keeps what it wants sent until take(). */
interface TlsSession {
  /** Goes on as far as it can, and adds what happened to its list of events. */
  advance(ciphertext?: Uint8Array): void;
  /** False if a handshake is in the way, and the same bytes should be offered again after more input. */
  write(plaintext: Uint8Array): boolean;
  take(): Uint8Array | undefined;
  shutdown(): void;
  renegotiate(): void;
  /** Frees it at once. All other methods then return undefined. */
  close(): void;

  /** Asks for HELLO, KEYLOG, SESSION or STAPLE, which are not reported otherwise. */
  watch(event: number): void;
  /** Has a server ask for a certificate, and perhaps insist on one. */
  requestCertificate(required: boolean): void;
  /** Makes the name or address a part of verification. */
  expectHost(host: string): void;
  setServername(name: string): void;
  /** In the wire's format. */
  setProtocols(list: Uint8Array): void;
  /** What a client offers, or what a server has found for the ID in a HELLO. */
  setSession(session: Uint8Array): void;
  /** With `apart`, it resumes only the sessions of that context. */
  setContext(context: TlsContext, apart: boolean): void;
  setStaple(response: Uint8Array): void;
  setMaxSendFragment(size: number): boolean;
  /** `find` is called inside advance(), with the hint or the identity, and must not throw. */
  usePsk(find: (name: string | null, maxKey: number, maxIdentity: number) => PskAnswer, hint?: string): void;

  /** OpenSSL's number and words for why the peer is not trusted. */
  verifyError(): [number, string] | undefined;
  /** In DER, from the peer's or its own towards the root. */
  certificates(peer: boolean, most: number): Uint8Array[];
  servername(): string | undefined;
  protocol(): string | undefined;
  version(): string;
  cipher(): [name: string, standardName: string, version: string] | undefined;
  ephemeralKey(): [type: string, bits: number, group?: string] | undefined;
  sharedSigalgs(): [signature?: string, hash?: string][];
  finished(peer: boolean): Uint8Array | undefined;
  session(): Uint8Array | undefined;
  ticket(): Uint8Array | undefined;
  isReused(): boolean;
  exportKeyingMaterial(size: number, label: string, context?: Uint8Array): Uint8Array;
}

type PskAnswer = [key: Uint8Array, identity?: string] | undefined;

/** A ClientHello's session ID, and the bodies of the extensions that it has. */
type TlsHello = [id: Uint8Array, names?: Uint8Array, protocols?: Uint8Array, ticket?: Uint8Array, status?: Uint8Array];

declare module 'native:tls' {
  /** With an ArrayBuffer. */
  export const DATA: number;
  /** A handshake has begun; it has succeeded; the peer has said that it will send no more. */
  export const STARTED: number, SECURE: number, END: number;
  /** With an error. */
  export const FAILED: number;
  /** With a TlsHello. The handshake waits for the next advance(). */
  export const HELLO: number;
  /** With a line; with an ID and a session; with an OCSP response or undefined. */
  export const KEYLOG: number, SESSION: number, STAPLE: number;
  /** The system's authorities, in one file. */
  export const SYSTEM_BUNDLE: string;

  export function context(): TlsContext;
  /** Each event is added to `events` as its number and then its value. */
  export function session(context: TlsContext, isServer: boolean, events: unknown[]): TlsSession;
  export function ciphers(): string[];
}
