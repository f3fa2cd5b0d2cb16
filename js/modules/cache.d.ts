/** Text in the cache that cache.h describes. */
declare module 'native:cache' {
  /** What `make` gave when this build last had this name, if `input` was the same. Otherwise it is called. */
  export function remember(name: string, input: string, make: () => string): string;
  /** Where bytecode is kept, if it is. */
  export function bytecodeFolder(): string | undefined;
}
