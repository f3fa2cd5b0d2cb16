/** The process's user and groups. A call that fails throws Node's error, and a simulated run may change nothing. */
declare module 'native:process_identity' {
  export function userNamed(name: string): number | undefined;
  export function groupNamed(name: string): number | undefined;
  export function setuid(id: number): void;
  export function seteuid(id: number): void;
  export function setgid(id: number): void;
  export function setegid(id: number): void;
  /** The bytes of a Uint32Array. */
  export function getGroups(): Uint8Array;
  export function setGroups(groups: Uint32Array): void;
  /** Returns false if no user has that number. */
  export function initGroups(user: string | number, extraGroup: number): boolean;
}
