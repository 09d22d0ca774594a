import type { Table } from "foldwise";

/** Another program that does the same job. */
export interface Peer {
  readonly name: string;
  /** A file of bench/peers, in R or Python. */
  readonly script: string;
  /** Given to the script as `settings`. */
  readonly settings?: Readonly<Record<string, unknown>>;
  /** oneDAL needs an older scikit-learn, and so an environment of its own. */
  readonly environment?: "onedal";
  /** The ratio to reach against this peer, when it is not the case's. */
  readonly target?: number;
}

/** One job, timed for Foldwise and for its peers on the same table. */
export interface Case<Prepared = unknown, Result = unknown> {
  readonly name: string;
  /** The least ratio of each peer's time to ours. */
  readonly target?: number;
  /** Builds the table, the same each time. */
  data(): Table | Promise<Table>;
  /** Work that is not timed, such as fitting the model whose prediction is. Peers can read what it writes to `folder`. */
  prepare?(table: Table, folder: string): Prepared | Promise<Prepared>;
  /** The timed work. `table` is a fresh copy each time, so nothing cached from an earlier run helps. */
  run(table: Table, prepared: Prepared): Result | Promise<Result>;
  /** An accuracy or error that shows the result to be as good as the peers'. Not timed. */
  score?(result: Result, table: Table): number | Promise<number>;
  readonly peers: readonly Peer[];
}

/** What each contender prints as its last line. */
export interface Measurement {
  /** Of each run, in order. */
  readonly seconds: readonly number[];
  readonly score?: number | null;
  readonly peakBytes: number;
  readonly version?: string;
}

/** Infers the types that `prepare`, `run` and `score` share. */
export function benchmark<Prepared, Result>(described: Case<Prepared, Result>): Case {
  return described;
}

/** The threads that every contender may use. */
export const THREADS = 2;

export async function loadCases(suite: string): Promise<Case[]> {
  return (await import(`./suites/${suite}.ts`)).cases;
}
