/** Every change to a tree. Each is checked and told to observers, and may run an inserted script. */
declare module 'native:changes' {
  import type { Given, Rec } from 'native:records';

  /** A fragment stands for its children, here and in the next two. */
  export function insert(parent: Given, node: Given, next?: Given): void;
  export function replace(parent: Given, node: Given, child: Given): void;
  export function replaceChildren(parent: Given, node: Given): void;
  export function setText(parent: Given, text: unknown): void;
  /** From wherever it is, unless `parent` is given. */
  export function remove(node: Given, parent?: Given): void;
  /** Removes it, and makes it that document's. */
  export function moveTo(node: Given, doc: Given): void;

  /** Of a leaf or an attribute. Other nodes ignore it. */
  export function setData(node: Given, data: unknown): void;
  /** By its qualified name. Null removes it. */
  export function setAttribute(element: Given, name: string, value: string | null): void;
  /** Returns the one that it replaces. */
  export function addAttribute(element: Given, attribute: Given): Rec | null;
  export function removeAttribute(element: Given, attribute: Given): void;
}
