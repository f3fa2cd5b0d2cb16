/** The machine. A call that fails throws Node's error. */
declare module 'native:os' {
  export function names(): [system: string, host: string, release: string, version: string, machine: string];
  /** Seconds since boot, bytes of memory, and the three load averages. */
  export function figures(): number[];
  /** How many processors this process may use. */
  export function parallelism(): number;
  /** The effective user's line of /etc/passwd. */
  export function user(): [name: string, home: string, shell: string, uid: number, gid: number];
  /** For each address of an interface that is up; the netmask of a hardware address is empty. */
  export function addresses(): [name: string, address: string, netmask: string, internal: number, scope: number][];
  /** Sets it first, if one is given. */
  export function priority(pid: number, priority?: number): number;
}
