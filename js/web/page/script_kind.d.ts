/** Which scripts run. `phased check` asks the same C code. */
declare module 'native:script_kind' {
  /** What a script element with these attributes holds, or undefined if it does not run. */
  export function scriptKind(type: string, nomodule: boolean): 'classic' | 'module' | 'importmap' | undefined;
}
