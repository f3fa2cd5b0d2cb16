declare module 'native:emit' {
  /**
   * Returns EventEmitter's `emit`, which calls the last two as methods of the emitter: `beforeError` with the arguments of an
   * error event, and, if the emitter captures rejections, `capture` for each object that a listener returns.
   */
  export function setUp(
    items: [
      eventsKey: '_events',
      errorName: 'error',
      capturesKey: symbol,
      beforeError: (...args: unknown[]) => void,
      capture: (name: string | symbol, ...args: unknown[]) => (result: object) => void,
    ],
  ): (name: string | symbol, ...args: unknown[]) => boolean;
}
