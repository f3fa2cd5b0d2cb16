/** Both drop a zone such as `%eth0`, and give undefined for anything but a numeric address. */
declare module 'native:ip' {
  /** Its shortest spelling. */
  export function canonical(address: string): string | undefined;
  /** The 32 digits of an IPv6 address, or of the one that an IPv4 address maps to. They sort as addresses do. */
  export function hexadecimal(address: string): string | undefined;
}
