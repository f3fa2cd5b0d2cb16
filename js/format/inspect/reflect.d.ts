/** What the language hides about a value. Nothing here runs a script's code. */
declare module 'native:reflect' {
  /** The engine's number for an object's class; 0 for a primitive. */
  export function classOf(value: unknown): number;
  /** Symbols last; only enumerable ones unless `hidden`. */
  export function ownKeys(object: object, hidden: boolean): (string | symbol)[];
  /** The same without array indices. Not for a proxy. */
  export function namedKeys(object: object, hidden: boolean): (string | symbol)[];
  /** The value of an own data property, which must be enumerable unless `hidden`. It makes no descriptor. */
  export function ownValue(object: object, key: PropertyKey, hidden: boolean): unknown;
  /** The engine's name for its class, such as `Map Iterator`; empty for a primitive. */
  export function className(value: unknown): string;
  /** Only for a proxy. Both are null once it is revoked. */
  export function proxyParts(proxy: object): [target: any, handler: any];
  /** What the iterator of a Map or Set has yet to give, and whether those are entries. It is not moved. */
  export function previewIterator(iterator: object): { items: any[]; pairs: boolean };
}
