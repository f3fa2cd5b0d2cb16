/** HTML parsed by gumbo, in two steps, so that a script sees only the markup before it. */
declare module 'native:markup' {
  import type { Rec } from 'native:records';

  /**
   * Fills an empty fragment with a draft: the nodes of a document, or of the contents of `context`, side by side in
   * document order. Each knows its level. Throws a RangeError past a limit.
   */
  export function parse(draft: Rec, markup: string, context?: Rec): void;

  /**
   * Moves nodes from a draft to their places, up to the end of the next script, which it returns; else to the very end.
   * `open` has the node that takes the children of each level: at first, only that of level 0.
   */
  export function build(draft: Rec, open: Rec[]): Rec | null;
}
