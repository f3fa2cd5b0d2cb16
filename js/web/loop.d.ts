/** What only browser mode's loop offers. */
declare module 'native:web_loop' {
  export const PARSER_YIELD: number, IDLE_PUT_OFF: number;

  /** A task that joins its source's queue when the delay has passed. */
  export function postAfter(source: number, milliseconds: number, callback: () => void): Scheduled;
  /** Milliseconds until the next timer or frame, or Infinity. */
  export function freeTime(): number;
  /** From now on, a handler for a rejected promise at once queues a task for `announceHandled`. */
  export function watchHandlers(): void;
  /** Where the rules allow two ways: whether to take the one that a plain run does not. */
  export function choose(choice: number): boolean;
}
