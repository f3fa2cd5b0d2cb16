interface Timeout extends Scheduled {
  refresh(): this;
}

declare module 'native:node_timers' {
  type Callback = (...args: any[]) => void;
  /** The prototypes of what the functions return. */
  export const timeouts: Timeout, immediates: Scheduled;
  export function setTimeout(callback: Callback, delay?: unknown, ...args: unknown[]): Timeout;
  export function setInterval(callback: Callback, delay?: unknown, ...args: unknown[]): Timeout;
  export function setImmediate(callback: Callback, ...args: unknown[]): Scheduled;
  export function clearTimeout(timer: unknown): void;
  export function clearInterval(timer: unknown): void;
  export function clearImmediate(immediate: unknown): void;
}
