/** One of the engine's modules. It lives as long as the runtime. */
interface ModuleHandle {
  readonly brand: unique symbol;
}

/** What serves `import()`. */
interface ModuleImporter {
  /** `referrer` is the name of the module or script that asks, and `type` is the import's attribute. */
  import(
    specifier: string,
    referrer: string,
    type: string | undefined,
    resolve: (namespace: object) => void,
    reject: (error: unknown) => void,
  ): void;
}

/** The engine's side of ES modules. Use graph.js, which keeps the rules that are noted here. */
declare module 'native:modules' {
  /** The referrer of an `import()` in code from `eval` or `new Function`. */
  export const EVAL_FILE: string;
  /** `importer` is called at each `import()`, so that it can be loaded on first use. */
  export function onImport(importer: () => ModuleImporter): void;
  /** Compiles a classic script for the global scope. The function runs it. */
  export function compileScript(source: string, file: string): () => any;
  /** The same for a CommonJS file. The function returns the file's own. */
  export function compileCommonJs(source: string, file: string): () => Function;
  /** Whether a source for which one of those two threw `error` is meant as an ES module. */
  export function isModule(source: string, error: unknown): boolean;
  /** Loads none of its imports. */
  export function compile(source: string, name: string): ModuleHandle;
  /** A module with these exports and no code. `fill` is called at its turn in an evaluation. */
  export function declare(name: string, exports: string[], fill: () => void): ModuleHandle;
  /** Only during or after its `fill`. */
  export function setExport(module: ModuleHandle, name: string, value: unknown): void;
  /** What it imports, in the order of the source. */
  export function requests(module: ModuleHandle): [specifier: string, type: string | undefined][];
  /** The names that it wants of one of `requests`. `*` stands for all of them. */
  export function importedNames(module: ModuleHandle, index: number): string[];
  /** Says which module one of `requests` means. */
  export function satisfy(module: ModuleHandle, index: number, imported: ModuleHandle): void;
  /** An `enum ph_module_state`. */
  export function state(module: ModuleHandle): number;
  /** Whether it has a top-level `await`. */
  export function awaits(module: ModuleHandle): boolean;
  /** Its `import.meta`, if it has any use for one. */
  export function meta(module: ModuleHandle): Record<string, unknown> | undefined;
  /** Before it is linked: a name that it passes on and that leads to nothing is a type, and no export. */
  export function passTypes(module: ModuleHandle): void;
  /** All that it reaches must be satisfied, and none of that evaluating. Throws if it cannot be linked. */
  export function evaluate(module: ModuleHandle): Promise<void>;
  /** Only once it is linked. */
  export function namespace(module: ModuleHandle): any;
}
