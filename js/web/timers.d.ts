declare module 'native:web_timers' {
  export function setTimeout(handler: unknown, delay?: unknown, ...args: unknown[]): number;
  export function setInterval(handler: unknown, delay?: unknown, ...args: unknown[]): number;
  export function setImmediate(callback: (...args: any[]) => void, ...args: unknown[]): number;
  export function clearTimeout(id: unknown): void;
  export function clearInterval(id: unknown): void;
  export function clearImmediate(id: unknown): void;
}
