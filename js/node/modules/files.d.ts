/** What the loader asks of the world's files. A miss is its usual answer, so none throws. */
declare module 'native:module_files' {
  export const FILE: number, FOLDER: number, LINK: number;
  /** FILE or FOLDER, with LINK added if the path's last step is a symbolic link; 0 for nothing. */
  export function kind(path: string): number;
  /** The path itself if it cannot be followed. */
  export function realPath(path: string): string;
  /** Whether js/ has this file. */
  export function hasBuiltin(path: string): boolean;
}
