import { canShareMemory } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { Crew, crewBytes } from "../../execution/index.ts";
import type { Standardized } from "../standardized/index.ts";
import { BLOCK_ROWS, type Network } from "./network.ts";
import type { Shape } from "./shape.ts";

/** What the threads of one fit share. Rows are swept in rounds, each cut into the same chunks on any number of threads. */
export interface Site {
  readonly shape: Shape;
  readonly data: Standardized;
  readonly threads: number;
  readonly chunks: number;
  readonly crewWords: Int32Array;
  /** The round's count of rows, whether it wants the gradient, and then its rows. */
  readonly orders: Int32Array;
  readonly weights: Float64Array;
  /** For each chunk: its gradient, and then its loss. */
  readonly results: Float64Array;
}

/** Work counts rows times weights. A chunk of less is not worth handing over, and one of more would delay a pause. */
const LEAST_CHUNK_WORK = 60_000;
const MOST_CHUNK_WORK = 2_000_000;
const MOST_CHUNKS = 8;
/** With less in a pass over all rows, the fit is over before a thread has started. */
const LEAST_DIVIDED_WORK = 1_000_000;
const HEADER = 2;

/** Plans sweeps of about `sweepRows` rows. */
export function createSite(shape: Shape, data: Standardized, sweepRows: number, mostThreads: number): Site {
  const { weightCount } = shape;
  const worthwhile = Math.min(
    MOST_CHUNKS,
    Math.ceil(sweepRows / BLOCK_ROWS),
    (sweepRows * weightCount) / LEAST_CHUNK_WORK,
  );
  // A power of 2 divides evenly between the usual numbers of threads.
  const isDivided = data.response.length * weightCount >= LEAST_DIVIDED_WORK && worthwhile >= 2;
  const chunks = isDivided ? 2 ** Math.floor(Math.log2(worthwhile)) : 1;
  const threads = canShareMemory ? Math.min(mostThreads, chunks) : 1;
  const buffer = (bytes: number): ArrayBufferLike => new (threads > 1 ? SharedArrayBuffer : ArrayBuffer)(bytes);
  const chunkRows = BLOCK_ROWS * Math.ceil(MOST_CHUNK_WORK / weightCount / BLOCK_ROWS);
  return {
    shape,
    data,
    threads,
    chunks,
    crewWords: new Int32Array(buffer(crewBytes(chunks, threads))),
    orders: new Int32Array(buffer(4 * (HEADER + Math.min(data.response.length, chunks * chunkRows)))),
    weights: new Float64Array(buffer(8 * weightCount)),
    results: new Float64Array(buffer(8 * chunks * (weightCount + 1))),
  };
}

/** One thread's part in the sweeps over rows. Member 0 leads, and its network holds the weights that count. */
export class Team {
  readonly network: Network;
  readonly crew: Crew;
  readonly chunks: number;
  private readonly site: Site;
  private readonly isLeader: boolean;
  private readonly total: Float64Array;

  constructor(site: Site, network: Network, member: number) {
    this.site = site;
    this.network = network;
    this.chunks = site.chunks;
    this.isLeader = member === 0;
    this.total = new Float64Array(this.isLeader ? site.shape.weightCount : 0);
    this.crew = new Crew(site.crewWords, [this], member, site.threads);
  }

  /** The total loss of some rows. On request, its gradient replaces the network's. */
  async sweep(rows: Int32Array, wantsGradient: boolean, context: Context): Promise<number> {
    const { orders, weights, threads } = this.site;
    const roundRows = orders.length - HEADER;
    let loss = 0;
    this.total.fill(0);
    if (threads > 1) weights.set(this.network.weights);
    for (let start = 0; start < rows.length; start += roundRows) {
      const round = rows.subarray(start, start + roundRows);
      orders[0] = round.length;
      orders[1] = +wantsGradient;
      orders.set(round, HEADER);
      await this.crew.lead(this, context);
      loss += this.addResults();
      if (context.due()) await context.pause();
    }
    if (wantsGradient) this.network.gradient.set(this.total);
    return loss;
  }

  begin(): void {
    if (!this.isLeader) this.network.weights.set(this.site.weights);
  }

  work(chunk: number): void {
    const { network } = this;
    const { orders, results, data, chunks } = this.site;
    const { gradient } = network;
    const share = 4 * Math.ceil(orders[0] / chunks / 4);
    const end = HEADER + Math.min(orders[0], (chunk + 1) * share);
    let loss = 0;
    gradient.fill(0);
    for (let start = HEADER + chunk * share; start < end; start += BLOCK_ROWS) {
      loss += network.loss(data, orders.subarray(start, Math.min(end, start + BLOCK_ROWS)));
      if (orders[1]) network.backward();
    }
    const place = chunk * (gradient.length + 1);
    results.set(gradient, place);
    results[place + gradient.length] = loss;
  }

  /** Adds the chunks' gradients to the total, always in the same order, and returns their loss. */
  private addResults(): number {
    const { total } = this;
    const { results } = this.site;
    let loss = 0;
    for (let place = 0; place < results.length; place += total.length + 1) {
      for (let index = 0; index < total.length; index++) total[index] += results[place + index];
      loss += results[place + total.length];
    }
    return loss;
  }
}
