/** A UDP socket, which lives until it is closed. Methods that can fail give a negative errno. */
interface DatagramHandle {
  bind(address: NetAddress): number;
  /** Without a peer, it disconnects. */
  connect(peer?: NetAddress): number;
  address(peer: boolean): NetAddress | number;
  send(bytes: Uint8Array, to?: NetAddress): number;
  receive(): [ArrayBuffer, NetAddress] | number;
  /** A negative value asks for the present one. */
  option(option: number, value: number): number;
  multicast(action: number, group?: NetAddress, networkInterface?: NetAddress, source?: NetAddress): number;
  /** The callback runs in each poll phase in which a datagram waits, or with `writing` one could be sent. */
  watch(writing: boolean): number;
  /** Runs the callback once more, after the drain. */
  again(): number;
  ref(referenced: boolean): number;
  /** Calls back from the close phase. */
  close(callback: () => void): number;
}

declare module 'native:dgram' {
  export const REUSE_ADDRESS: number, REUSE_PORT: number, IPV6_ONLY: number, BROADCAST: number;
  export const RECEIVE_BUFFER: number, SEND_BUFFER: number;
  export const TTL: number, MULTICAST_TTL: number, MULTICAST_LOOP: number;
  export const JOIN: number, LEAVE: number, INTERFACE: number;

  export function open(family: number, callback: () => void): DatagramHandle | number;
}
