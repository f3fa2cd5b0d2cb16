declare module 'native:clone' {
  /** `transfer` is from transfersOf() of transfer.js. */
  export function clone(value: unknown, transfer: object[] | undefined): any;
  /** From then on, to clone it throws. No script can see the mark. */
  export function markUncloneable(object: object): void;
  /** Answers of the describers in kinds.js, for what the C code writes by itself. */
  export const AS_OBJECT: number, AS_BUFFER: number, AS_SHARED: number;
}
