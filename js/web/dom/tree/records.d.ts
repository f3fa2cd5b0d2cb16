/** Making and reading nodes. node.h tells records from apis. */
declare module 'native:records' {
  export interface Rec {
    readonly type: number;
    /** An element's or attribute's local name, else the node's name. */
    readonly name: string;
    /** With its prefix. */
    readonly qualified: string;
    readonly ns: string | null;
    readonly data: string | null;
    /** Whether it is in the page. */
    readonly live: boolean;
    /** Whether it is an HTML document. */
    readonly html: boolean;
    /** Whether it is an element whose names have no case. */
    readonly foldsCase: boolean;
    /** A script that has started does not run when it is inserted. */
    started: boolean;
    /** Of a script's text or an attribute in its markup, or 0. */
    readonly line: number;
    readonly column: number;
    /** A copy of the list. A doctype keeps its ids here. */
    readonly attrs: Rec[];
    /** Null until it is wrapped. */
    readonly api: any;
    readonly doc: Rec;
    readonly root: Rec;
    readonly parent: Rec | null;
    /** An attribute's element. */
    readonly owner: Rec | null;
    readonly prev: Rec | null;
    readonly next: Rec | null;
    readonly first: Rec | null;
    readonly last: Rec | null;
    readonly firstElement: Rec | null;
    /** A template's. */
    readonly content: Rec | null;
    /** What few nodes need; see `stateOf`. */
    state?: Record<string, any>;
  }

  /** A record or an api. Anything else is a TypeError. */
  export type Given = unknown;

  /** The page's own document. */
  export const page: Rec;
  /** Getters for apis. */
  export const nodeMembers: object, parentMembers: object, childMembers: object;

  export function recordOf(node: Given): Rec;
  export function isNode(value: unknown): boolean;
  /** Its api, or null for no node. A constructor gives the prototype. */
  export function wrap(node: Rec | null | undefined, prototype?: object): any;
  /** The apis from a node up to its root. */
  export function pathOf(node: Given): any[];

  /** Not a document. `data` counts only for the types that have it. */
  export function newNode(
    doc: Given,
    type: number,
    name: string,
    data?: unknown,
    ns?: string | null,
    qualified?: string,
  ): Rec;
  export function newDocument(html: boolean): Rec;
  /** The copy, then each original that has a `state`, followed by its own copy. */
  export function copy(node: Given, deep: boolean, doc: Given): Rec[];

  /** By its qualified name. */
  export function attribute(element: Given, name: string): string | null;
  export function findAttribute(element: Given, name: string): Rec | null;
  /** Where `other` is, as the bits of `compareDocumentPosition`. */
  export function positionOf(node: Given, other: Given): number;
  export function contains(outer: Given, node: Rec | null): boolean;
  /** The next in tree order, within `root`. */
  export function following(node: Rec, root: Rec): Rec | null;

  /** The first in the page. */
  export function byId(id: string): Rec | null;
  /** The same among the elements that the window knows by name. */
  export function byName(name: string): Rec | null;
  export function isSharedId(id: string): boolean;
  /** Those in the page, in no order. */
  export function inputsNamed(name: string): Rec[];
  /** It grows with each change to the shape or attributes of any tree. */
  export function editCount(): number;
}
