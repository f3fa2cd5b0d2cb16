/** The job that this program is a run of. */
declare module 'native:job' {
  /**
   * Absent unless the program is a job. Returns `job` as JSON, and has `stateText` of job.js
   * called, and its result kept, when the program ends with code 0.
   */
  export const take: (() => string) | undefined;
}
