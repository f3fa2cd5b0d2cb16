/**
 * Once this is loaded, an error that the interpreter or the parser throws has its name and message
 * on the first line of its stack.
 */
declare module 'native:backtrace' {
  /** By file, how many columns of its first line belong to a wrapper. Stacks leave those out. */
  const firstLineShifts: Record<string, number>;
  export = firstLineShifts;
}
