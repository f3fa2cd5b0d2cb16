/** Tests of an element, and searches by them. */
declare module 'native:selectors' {
  import type { Given, Rec } from 'native:records';

  export interface Test {
    readonly test: unique symbol;
  }

  /** Throws a RangeError if tests are nested past the limit. */
  export function newTest(kind: number, parts: Test[], flags: number, ...details: unknown[]): Test;

  /** Throws that error for so many levels, before the parser runs out of stack. */
  export function checkDepth(levels: number): void;

  /** These take any number of parts, and NOT takes one. */
  export const ALL: number, ANY: number, NOT: number;
  /** Its details are a name as written and in lower case. With OTHER_NAME, it is the qualified name. */
  export const TAG: number;
  /** The same for an attribute, then the wanted text. With OTHER_NAME, it is the local name. */
  export const PRESENT: number, EQUAL: number, WORD: number, DASHED: number;
  export const PREFIX: number, SUFFIX: number, INSIDE: number;
  /** Whether some element so related passes the one part. */
  export const PARENT: number, PREVIOUS: number, NEXT: number, CHILD: number;
  export const ANCESTOR: number, EARLIER: number, LATER: number, DESCENDANT: number;
  /** `an+b` among the siblings that pass the one part or, with OF_TYPE, are of the same type. */
  export const NTH: number, NTH_LAST: number;
  /** Its detail is a function of the element and the scope, which may change no tree. */
  export const CALL: number;
  export const OTHER_NAME: number, CASELESS: number, CASELESS_IN_HTML: number, OF_TYPE: number;

  /** `scope` is what `:scope` means. */
  export function itself(test: Test, scope: Given): Rec | null;
  export function closest(test: Test, scope: Given): Rec | null;
  /** Among the descendants of `scope`; or, if it is given, among `part` and its descendants. */
  export function first(test: Test, scope: Given, part?: Rec): Rec | null;
  export function every(test: Test, scope: Given, part?: Rec): Rec[];
}
