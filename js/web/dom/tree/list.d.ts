/** Objects whose indexes are the apis of nodes. */
declare module 'native:lists' {
  import type { Rec } from 'native:records';
  import type { Test } from 'native:selectors';

  /**
   * The children of `root`, or its descendants if `deep`: all of them, or the elements that pass a test of their own
   * names and attributes. If `named`, `findNamed` of collections.js answers for the names that its class lacks.
   */
  export function liveList(prototype: object, root: Rec, test: Test | null, deep: boolean, named: boolean): any;
  export function fixedList(prototype: object, nodes: Rec[], length: number): any;
  export function sizeOf(list: unknown): number;
}
