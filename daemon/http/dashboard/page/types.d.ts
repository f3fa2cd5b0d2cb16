// What the daemon sends. Times are Unix milliseconds, or 0 for none, and durations are milliseconds.

/** One run, or several successes of a check with their mean duration. */
interface Run {
  id: number;
  started: number;
  duration: number;
  state: 'running' | 'ok' | 'failed' | 'stopped';
  count: number;
  result: string;
  cause: string;
}

interface Job {
  name: string;
  kind: string;
  /** As in `ctl status`. */
  state: string;
  failing: boolean;
  paused: boolean;
  running: boolean;
  ok: boolean;
  result: string;
  last_run: number;
  next: number;
}

interface Reply {
  now: number;
  config: string;
  signed_in: boolean;
  history_error: string;
}

interface Overview extends Reply {
  counts: Record<'all' | 'failing' | 'running' | 'paused', number>;
  page: { matches: number; from: number; size: number };
  jobs: Job[];
  /** For each of `jobs`. */
  history: { runs: Run[]; uptime: string }[];
  upcoming: { name: string; next: number }[];
  alerts: { count: number; first: { via: string; about: string; failing_since: number; error: string }[] };
  loop: { started: number; phases: Record<string, number> };
}

interface JobDetails extends Reply {
  job: Job;
  script: boolean;
  /** A token that opens its last trace. */
  trace?: string;
  page_size: number;
  runs: Run[];
  uptime: Record<'day' | 'week' | 'month', string>;
  /** The run that was asked for, or else the latest. */
  shown?: { id: number; output: string };
}
