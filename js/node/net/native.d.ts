/** A host, a port and a family: 4, 6, or 1 for the path of a Unix socket. */
type NetAddress = [string, number, number];

/** A socket or a listener. Methods that can fail give 0 or a negative errno. It lives until it is closed. */
interface NetHandle {
  /** Told of each event, with its bytes, its handle, or else 0 or a negative errno. */
  report(listener: (event: number, value: any) => void): void;
  listen(address: NetAddress, backlog: number, flags: number): number;
  connect(to: NetAddress, from?: NetAddress): number;
  resume(): number;
  pause(): number;
  /** 0 if the kernel took it whole; 1 if a copy of what is left waits, and WRITTEN will follow. */
  write(bytes: Uint8Array): number;
  /** Writes well-formed text as UTF-8. Unless it fails, it adds twice the number of bytes to what `write` would give. */
  writeText(text: string): number;
  shutdown(): number;
  close(): number;
  ref(referenced: boolean): number;
  set(option: number, value: number): number;
  address(peer: boolean): NetAddress | number;
  /** Its descriptor, or a negative number. */
  descriptor(): number;
  /** Bytes that the kernel has yet to take. */
  queued(): number;
}

declare module 'native:net' {
  export const CONNECTION: number, CONNECTED: number, DATA: number, END: number;
  export const WRITTEN: number, SHUT: number, CLOSED: number;
  export const NO_DELAY: number, KEEP_ALIVE: number, RESET_ON_CLOSE: number;
  export const IPV6_ONLY: number, REUSE_PORT: number;

  export function open(): NetHandle;
  /** Takes over an open pipe or socket, which listens or not as is said. Else gives a negative errno. */
  export function adopt(fd: number, listens: boolean): NetHandle | number;
  /** Whether HTTP for that server must go through the client behind fetch, as under compare and explore. */
  export function relaysHttp(host: string, port: number): boolean;
  /** 4, 6, or 0 for anything but a numeric address. */
  export function familyOf(text: string): number;
  /** `family` may be 0. Returns 0 if it will call back, with addresses or a negative errno. */
  export function lookup(name: string, family: number, callback: (found: NetAddress[] | number) => void): number;
}
