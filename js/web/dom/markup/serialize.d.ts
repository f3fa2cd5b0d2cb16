/** From nodes to text. */
declare module 'native:serialize' {
  import type { Given } from 'native:records';

  export function innerHtml(node: Given): string;
  export function outerHtml(node: Given): string;
  export function startTag(element: Given): string;
  /** Empty for a void element. */
  export function endTag(element: Given): string;
  /** That of its descendants. */
  export function textOf(node: Given): string;
}
