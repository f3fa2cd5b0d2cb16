/** HTML parsed by gumbo. */
declare module 'native:gumbo' {
  /**
   * The tree in document order, as a flat list. A string is a text node; a number begins one of:
   * - 0, 1 or 2 (HTML, SVG, MathML), a name, and attributes or null: an element, open until END
   * - END
   * - COMMENT and its text
   * - DOCTYPE, its name, public id and system id
   * - PLACE, a line and a column: where the open script's text begins
   */
  export type Tokens = any[];
  export const END: number, COMMENT: number, DOCTYPE: number, PLACE: number;

  /** A document, or the contents of an element with this name and namespace. Throws a RangeError past a limit. */
  export function parse(markup: string, context?: string, namespace?: number): Tokens;
}
