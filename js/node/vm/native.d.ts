/** A compiled script. It runs only in the realm that compiled it. */
interface RealmCode {
  readonly brand: unique symbol;
}

declare module 'native:vm' {
  type Members = [
    global: any,
    compile: (source: string, file: string, firstLine: number) => RealmCode,
    /** With a `timeout` in milliseconds that is not 0, code that runs for longer is ended, and `late` is called. */
    run: (code: RealmCode, timeout: number, late?: () => never) => any,
  ];
  export function thisRealm(): Members;
  /** It has the language's built-ins, and what `furnish` adds to them. Without a sandbox, its global object is an ordinary one. */
  export function newRealm(sandbox: object | undefined, allowsEval: boolean, furnish: (global: any) => void): Members;
}
