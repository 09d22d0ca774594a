// What the queue adds to a task and to a table: npx tsx bench/queue.ts redis://127.0.0.1:6379
// The server needs no worker, since this starts one. Processor time counts the client, the worker and the server.
import { crossValidate, type Executor, kFold, table, tree } from "foldwise";
import { connectQueue, startWorker } from "foldwise/queue";
import { Redis } from "ioredis";

const [url] = process.argv.slice(2);
const redis = new Redis(url);
const worker = await startWorker(url, { threads: 1 });

async function clocks(): Promise<number[]> {
  const seconds = [...(await redis.info("cpu")).matchAll(/used_cpu_(?:sys|user):([\d.]+)/g)];
  const { user, system } = process.cpuUsage();
  return [performance.now(), (user + system) / 1000, 1000 * (Number(seconds[0][1]) + Number(seconds[1][1]))];
}

/** The least of a few runs, for each clock. */
async function cost(work: (executor?: Executor) => Promise<unknown>, isQueued: boolean): Promise<number[]> {
  let least = [Infinity, Infinity, Infinity];
  for (let run = 0; run < 4; run++) {
    const executor = isQueued ? await connectQueue(url) : undefined;
    const before = await clocks();
    await work(executor);
    least = (await clocks()).map((after, clock) => Math.min(least[clock], after - before[clock]));
    await executor?.close();
  }
  return least;
}

async function report(unit: string, units: number, work: (executor?: Executor) => Promise<unknown>): Promise<void> {
  const [local, queued] = [await cost(work, false), await cost(work, true)];
  const [wall, node, server] = queued.map((time, clock) => ((time - local[clock]) / units).toFixed(2));
  console.log(`ms added for each ${unit}: ${wall} elapsed, ${node} in client and worker, ${server} in the server`);
}

const columnOf = (rows: number, phase: number): Float64Array =>
  new Float64Array(rows).map((_zero, row) => Math.sin(row + phase));
const tableOf = (rows: number, columns: number): ReturnType<typeof table> =>
  table(Object.fromEntries(Array.from({ length: columns }, (_, index) => [`x${index}`, columnOf(rows, index)])));
const stump = tree("x0 ~ x1", { maxDepth: 1 });
const [small, wide] = [tableOf(100, 2), tableOf(12_500, 500)];

await report("task", 1000, (executor) =>
  crossValidate(stump, small, { resampling: kFold(10, { repeats: 100 }), threads: 1, executor }),
);
await report("MB of table", 50, (executor) =>
  crossValidate(stump, wide, { resampling: kFold(2), threads: 1, executor }),
);
await worker.close();
redis.disconnect();
