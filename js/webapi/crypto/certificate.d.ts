/** Its tag in RFC 5280, and what could be read of it. An `otherName` is an OID and bytes. */
type GeneralName = [type: number, value: any];

interface CertificateFields {
  subject: [lines: string | undefined, entries: [string, string][]];
  issuer: CertificateFields['subject'];
  from: [text: string, seconds: number];
  to: CertificateFields['from'];
  names?: GeneralName[];
  access?: [method: string, location: GeneralName][];
  usages?: string[];
  serial: string;
  signature: [name: string, oid: string];
  der: Uint8Array;
  ca: boolean;
}

/** An X509. A match is the name that matched, undefined for none, or null for a malformed question. */
interface CertificateHandle {
  fields(): CertificateFields;
  publicKey(): KeyHandle;
  matchHost(name: string, flags: number): string | undefined | null;
  matchEmail(address: string, flags: number): string | undefined | null;
  matchAddress(address: string, flags: number): string | undefined | null;
  isIssuedBy(issuer: CertificateHandle): boolean;
  hasPrivateKey(key: KeyHandle): boolean;
  isSignedBy(key: KeyHandle): boolean;
}

declare module 'native:certificate' {
  /** PEM or DER. */
  export function parse(bytes: Uint8Array): CertificateHandle;
}
