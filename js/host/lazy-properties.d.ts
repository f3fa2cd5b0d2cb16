declare module 'native:lazy' {
  /** Each maker is called when its property is first read, unless that has been set by then. */
  export function defineLazily(target: object, makers: Record<PropertyKey, () => unknown>, enumerable?: boolean): void;
}
