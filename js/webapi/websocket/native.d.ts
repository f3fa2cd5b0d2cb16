declare module 'native:websocket' {
  /** Masks the bytes from `start` on, in place, with the four bytes before them. */
  export function mask(frame: Uint8Array, start: number): void;
}
