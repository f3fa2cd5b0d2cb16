/** The esbuild program. It is outside the script's world, and every call blocks. */
declare module 'native:esbuild' {
  /** What to tell a user who has no esbuild. */
  export const MISSING: string;
  /** The program for this file's project, and what changes whenever that program does. */
  export function find(file: string): [program: string, ...stamp: number[]] | undefined;
  /** All that `--version` prints. */
  export function version(program: string): string;
  /** Sends a packet to its service, and returns the answer. Neither has its length in front. */
  export function ask(program: string, version: string, packet: Uint8Array): Uint8Array;
}
