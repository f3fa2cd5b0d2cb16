// The `job` global of a config's scripts. For an editor or tsc, begin a script with
//
//   /// <reference path="/usr/share/phased/job.d.ts" />

declare namespace phased {
  interface BaseEvent {
    /** The job that this is about: for a failure or a recovery, the one that changed. */
    job: string;
    /** One line that says what happened. */
    text: string;
    /** ISO 8601, in the config's time zone. */
    time: string;
  }

  interface PlainEvent extends BaseEvent {
    type: 'start' | 'schedule' | 'manual';
  }

  interface AlertEvent extends BaseEvent {
    type: 'failure' | 'recovery';
    /** How the last run ended, such as "exit status 1". */
    result: string;
    exit: number;
    /** Failed runs in a row. */
    failures: number;
    /** The end of the last run's stderr. */
    stderr: string;
  }

  interface SuccessEvent extends BaseEvent {
    type: 'success';
    result: string;
  }

  interface WebhookEvent extends BaseEvent {
    type: 'webhook';
    /** In lower case, without `authorization` and `x-gitlab-token`. */
    headers: Record<string, string | undefined>;
    query: Record<string, string | undefined>;
    body: string;
    /** Only if the body is not UTF-8. */
    body_base64?: string;
  }

  type Event = PlainEvent | AlertEvent | SuccessEvent | WebhookEvent;

  /** Declare this interface again to give your own fields their types. */
  interface State {
    [key: string]: any;
  }

  interface Job {
    readonly name: string;
    /** The job's `env`, which is in `process.env` too. */
    readonly env: Record<string, string>;
    /** Why it runs. */
    readonly event: Event;
    /** JSON, at first `{}`. The keys that a run changed are saved when it succeeds. */
    state: State;
  }
}

declare const job: phased.Job;
