import { FoldwiseError } from "../common/index.ts";
import { type AnyJob, type Batch, findJob } from "../execution/index.ts";
import { openParcel, openPart } from "./parcel.ts";
import type { Store } from "./store.ts";

/** Calls `load` once for all who ask for the same id, unless it fails or finds nothing. */
async function once<Value>(known: Map<string, Promise<Value>>, id: string, load: () => Promise<Value>): Promise<Value> {
  const loading = known.get(id) ?? load();
  known.set(id, loading);
  let value: Value | undefined;
  try {
    value = await loading;
    return value;
  } finally {
    if (value === undefined && known.get(id) === loading) known.delete(id);
  }
}

/** A worker's copies of batches and their parts. Each is fetched once, and kept for as long as the server keeps it. */
export class Shelf {
  private readonly store: Store;
  private readonly jobs: readonly AnyJob[];
  private readonly batches = new Map<string, Promise<Batch | undefined>>();
  private readonly parts = new Map<string, Promise<unknown>>();

  constructor(store: Store, jobs: readonly AnyJob[]) {
    this.store = store;
    this.jobs = jobs.filter(({ local }) => !local);
  }

  /** There is none if its client has gone. */
  batch(id: string): Promise<Batch | undefined> {
    return once(this.batches, id, () => this.fetchBatch(id));
  }

  /** Forgets what the server no longer has. */
  async sweep(): Promise<void> {
    await Promise.all([this.dropGone("batch", this.batches), this.dropGone("part", this.parts)]);
  }

  private async dropGone(kind: "batch" | "part", known: Map<string, unknown>): Promise<void> {
    await Promise.all([...known.keys()].map(async (id) => (await this.store.has(kind, id)) || known.delete(id)));
  }

  private async fetchBatch(id: string): Promise<Batch | undefined> {
    const bytes = await this.store.read("batch", id);
    if (bytes === null) return undefined;
    const { partIds, assemble } = openParcel(id, bytes);
    const parts = await Promise.all(partIds.map((partId) => once(this.parts, partId, () => this.fetchPart(partId))));
    const batch = assemble(new Map(partIds.map((partId, index) => [partId, parts[index]])));
    findJob(this.jobs, batch.job);
    return batch;
  }

  private async fetchPart(id: string): Promise<unknown> {
    const bytes = await this.store.read("part", id);
    if (bytes !== null) return openPart(id, bytes);
    const advice = "Give it more memory, and the maxmemory-policy noeviction.";
    throw new FoldwiseError("worker-failed", `The Redis server dropped part of the table. ${advice}`);
  }
}
