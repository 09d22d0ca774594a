import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import { FoldwiseError } from "../common/index.ts";
import { fromBytes, type Parcel } from "./parcel.ts";
import type { Outcome, Store, Ticket } from "./store.ts";

/** The client's side of a server. */
export interface Desk {
  readonly store: Store;
  readonly queue: Queue<Ticket>;
  /** Throws unless a worker is there or turns up soon. */
  needWorker(signal: AbortSignal): Promise<void>;
}

/** Larger batches have several tasks on a ticket. The split depends on the count alone, so a rerun finds its tickets. */
const MOST_TICKETS = 1024;
const SUBMIT_EVERY_MS = 2000;
const LONGEST_POLL_MS = 100;
const READS_AT_ONCE = 32;

export function ticketsOf(batch: string, count: number): Ticket[] {
  const size = Math.ceil(count / MOST_TICKETS);
  const tickets: Ticket[] = [];
  for (let first = 0; first < count; first += size) tickets.push({ batch, first, end: Math.min(count, first + size) });
  return tickets;
}

function jobIdOf({ batch, first }: Ticket): string {
  return `${batch}-${first}`;
}

/** One batch, from the client's side. */
export class Order {
  readonly parcel: Parcel;
  /** How many tasks were finished before they were asked for. */
  reused = 0;
  private readonly desk: Desk;
  private readonly open: Map<number, Ticket>;
  private readonly onOutput: (index: number, output: unknown) => void;

  constructor(desk: Desk, parcel: Parcel, count: number, onOutput: (index: number, output: unknown) => void) {
    this.desk = desk;
    this.parcel = parcel;
    this.open = new Map(ticketsOf(parcel.id, count).map((ticket) => [ticket.first, ticket]));
    this.onOutput = onOutput;
  }

  async fill(signal: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    let submittedAt = -Infinity;
    await this.collect(signal, true);
    while (this.open.size > 0) {
      if (performance.now() - submittedAt >= SUBMIT_EVERY_MS) {
        await this.submit(signal);
        submittedAt = performance.now();
      }
      // Waiting a small share of the time so far adds little to a short batch, and asks little of the server in a long one.
      await sleep(Math.min(LONGEST_POLL_MS, (performance.now() - startedAt) / 20), undefined, { signal });
      await this.collect(signal, false);
    }
  }

  /** Takes back the tickets that no worker has started. */
  async withdraw(): Promise<void> {
    await Promise.all([...this.open.values()].map((ticket) => this.desk.queue.remove(jobIdOf(ticket))));
  }

  /**
   * BullMQ ignores a job whose id it has, so repeating this is harmless. It replaces whatever went missing when a
   * worker was stopped, the server restarted, or this machine slept.
   */
  private async submit(signal: AbortSignal): Promise<void> {
    await this.desk.needWorker(signal);
    await this.desk.store.supply(this.parcel, signal);
    signal.throwIfAborted();
    const jobs = [...this.open.values()].map((data) => ({ name: "tasks", data, opts: { jobId: jobIdOf(data) } }));
    await this.desk.queue.addBulk(jobs);
  }

  private async collect(signal: AbortSignal, isFromEarlierRun: boolean): Promise<void> {
    const { store } = this.desk;
    const fresh = (await store.finished(this.parcel.id)).flatMap((first) => this.open.get(first) ?? []);
    while (fresh.length > 0) {
      const tickets = fresh.splice(0, READS_AT_ONCE);
      for (const [index, bytes] of (await Promise.all(tickets.map((ticket) => store.readOutcome(ticket)))).entries()) {
        signal.throwIfAborted();
        if (bytes) await this.accept(tickets[index], fromBytes(bytes), isFromEarlierRun);
      }
    }
  }

  private async accept(ticket: Ticket, outcome: Outcome, isFromEarlierRun: boolean): Promise<void> {
    if ("failure" in outcome) {
      // The cause may have been one worker's lack of memory, so a failure is never reused.
      await this.desk.store.forgetOutcome(ticket);
      if (isFromEarlierRun) return;
      throw new FoldwiseError(outcome.failure.code, outcome.failure.message);
    }
    this.open.delete(ticket.first);
    if (isFromEarlierRun) this.reused += outcome.outputs.length;
    for (const [offset, output] of outcome.outputs.entries()) this.onOutput(ticket.first + offset, output);
  }
}
