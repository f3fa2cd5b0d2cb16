/** One of the engine's modules. It lives as long as the runtime. */
interface ModuleHandle {
  readonly brand: unique symbol;
}

/** What the engine asks of graph.js. */
interface ModuleHooks {
  /** The name of the module that an import means. `load` follows, unless a compiled module has that name. */
  resolve(specifier: string, referrer: string): string;
  /** `type` is the import's attribute, and null with an engine that has no attributes. */
  load(name: string, type: string | null | undefined): ModuleHandle;
  /** It is the turn of a module from `declare` to be evaluated. */
  fill(name: string): void;
}

/** The engine's side of ES modules. Use graph.js, which keeps it from the states that abort it. */
declare module 'native:modules' {
  /** `hooks` is called at each import, so that they can be loaded on first use. */
  export function onImport(hooks: () => ModuleHooks): void;
  /** Compiles a classic script for the global scope. The function runs it. */
  export function compileScript(source: string, file: string, firstLine?: number): () => any;
  /** Compiles a module and, through the hooks, all that it imports. */
  export function compile(source: string, name: string): ModuleHandle;
  /** A module with these exports and no code. */
  export function declare(name: string, exports: string[]): ModuleHandle;
  /** Only during or after its `fill`. */
  export function setExport(module: ModuleHandle, name: string, value: unknown): void;
  /** Throws if the graph cannot be linked. */
  export function evaluate(module: ModuleHandle): Promise<void>;
  /** Only once it is linked. */
  export function namespace(module: ModuleHandle): any;
  export function meta(module: ModuleHandle): Record<string, unknown>;
}
