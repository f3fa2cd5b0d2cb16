// What a platform may change about the global console. Setting these loads nothing else.

const hooks = {
  /**
   * The stream for descriptor 1 or 2, once a script has one. From then on output goes through its `write`.
   * @type {Record<number, any>}
   */
  streams: {},
  /**
   * Makes one line of the arguments of `log` and its like, in place of util.format. A lone string skips it.
   * @type {((values: unknown[]) => string) | undefined}
   */
  format: undefined,
  /**
   * Reports a misuse, such as an unknown timer, in place of `console.warn`.
   * @type {((message: string) => void) | undefined}
   */
  warn: undefined,
  /**
   * Told of a write to the descriptor that failed.
   * @type {((errno: number) => void) | undefined}
   */
  failed: undefined,
};

module.exports = { hooks };
