/** Which observers want a change, and their records of it. */
declare module 'native:observers' {
  import type { Given } from 'native:records';

  export interface Observer {
    /** `filter` has the wanted attributes as its keys, and no prototype. */
    observe(node: Given, options: number, filter?: object): void;
    takeRecords(): any[];
    /** Lets it be woken again. */
    rest(): void;
    /** Stops following the nodes that have left an observed subtree. */
    endTransient(): void;
    /** Its records stay. */
    disconnect(): void;
  }

  /** Once it has something to do, and the change is over, `owner.wake()` is called. */
  export function newObserver(owner: { wake(): void }, recordPrototype: object): Observer;
  /** Sets it first if a value is given. */
  export function fieldOf(record: unknown, field: number, value?: object): any;

  /** Options. The first three are also the values of TYPE. */
  export const CHILDREN: number, ATTRIBUTES: number, DATA: number;
  export const SUBTREE: number, OLD_ATTRIBUTE: number, OLD_DATA: number;
  /** Fields that hold a node's record or null. The first two may hold an array. */
  export const ADDED: number, REMOVED: number, PREV: number, NEXT: number, TARGET: number, ATTR: number;
  export const OLD: number, TYPE: number;
}
