/** A record's type, its TTL and its fields. Text has a character for each byte. */
type DnsRecord = [type: number, ttl: number, ...fields: any[]];

/** A c-ares channel. A callback runs from the check phase, and a number in its place is the status of c-ares. */
interface DnsChannel {
  query(name: string, type: number, callback: (found: DnsRecord[] | number) => void): void;
  /** The names of a numeric address, from the hosts file or else from DNS. */
  reverse(address: string, callback: (found: string[] | number) => void): void;
  cancel(): void;
  /** ADDRESS:PORT or [ADDRESS]:PORT, with spaces between. */
  servers(): string;
  /** Takes the same, with commas between. Returns what went wrong, if anything. */
  setServers(servers: string): string | undefined;
  setLocalAddress(v4: string, v6: string): void;
}

declare module 'native:dns' {
  /** `timeout` is -1 for the library's own. */
  export function channel(timeout: number, tries: number): DnsChannel;
  /** The name of a TCP port, or else its number. */
  export function service(port: number): string;
}
