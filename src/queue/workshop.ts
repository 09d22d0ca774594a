import * as v from "valibot";
import { FoldwiseError } from "../common/index.ts";
import { type AnyJob, toFailure } from "../execution/index.ts";
import { Runner } from "./runner.ts";
import { Shelf } from "./shelf.ts";
import type { Store, Ticket } from "./store.ts";

export function isTicket(data: unknown): data is Ticket {
  const position = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
  return v.is(v.object({ batch: v.pipe(v.string(), v.hexadecimal()), first: position, end: position }), data);
}

/** Turns tickets into outcomes, as many at once as it has threads. */
export class Workshop {
  private readonly store: Store;
  private readonly shelf: Shelf;
  private readonly runners: readonly Runner[];
  private readonly idle: Runner[];
  private isStopped = false;

  constructor(store: Store, jobs: readonly AnyJob[], threads: number) {
    this.store = store;
    this.shelf = new Shelf(store, jobs);
    this.runners = Array.from({ length: threads }, () => new Runner());
    this.idle = [...this.runners];
  }

  /** A ticket that is dropped leaves no outcome, so a client that still wants it sends it again. */
  async work(ticket: Ticket): Promise<void> {
    if (!(await this.store.isOpen(ticket))) return;
    try {
      const outputs = await this.outputsOf(ticket);
      if (outputs) await this.store.saveOutcome(ticket, { outputs });
    } catch (error) {
      await this.fail(ticket, error);
    }
  }

  fail(ticket: Ticket, error: unknown): Promise<void> {
    return this.store.saveOutcome(ticket, { failure: toFailure(error) });
  }

  /** Stops the tasks, and frees the data, that no client wants any more. */
  async sweep(): Promise<void> {
    const dismiss = async (runner: Runner): Promise<void> => {
      const { batchId } = runner;
      if (batchId && !(await this.store.has("batch", batchId)) && runner.batchId === batchId) runner.leave();
    };
    await Promise.all([this.shelf.sweep(), ...this.runners.map(dismiss)]);
  }

  stop(): void {
    this.isStopped = true;
    for (const runner of this.runners) runner.stop();
  }

  private async outputsOf({ batch: id, first, end }: Ticket): Promise<unknown[] | undefined> {
    const batch = await this.shelf.batch(id);
    if (batch === undefined || this.isStopped) return undefined;
    if (end > batch.inputs.length) throw new FoldwiseError("worker-failed", "A worker was asked for a task too many.");
    // A thread that is in this batch already, or else the last one.
    const prepared = this.idle.findIndex(({ batchId }) => batchId === id);
    const [runner] = this.idle.splice(prepared, 1);
    try {
      const outputs = [];
      for (let index = first; index < end; index++) {
        const finished = await runner.run(id, batch, index);
        if (finished === undefined) return undefined;
        outputs.push(finished.output);
      }
      return outputs;
    } finally {
      this.idle.push(runner);
    }
  }
}
