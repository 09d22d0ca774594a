// Every job that can reach an executor, run on what a worker would get, with no server in between.
import { expect, test } from "vitest";
import { createContext, findJob } from "../../src/execution/index.ts";
import * as foldwise from "../../src/index.ts";
import { fromBytes, pack, toBytes } from "../../src/queue/parcel.ts";
import { workerJobs } from "../../src/study/index.ts";
import { afterTravel } from "./travel.ts";

const { biasVariance, bootstrap, crossValidate, impute, kFold, kMeans, linear, readTable, study, tree, tuned } =
  foldwise;
const jobs = await workerJobs();
const cars = await readTable("data/auto.csv");
const penguins = await readTable("data/penguins.csv");

const runs = {
  "validation.fold": (run) =>
    tuned(linear("log(mpg) ~ poly(weight, 2) + factor(origin)", { steps: [impute()] }), { grid: [{}] }).fit(cars, run),
  "validation.nestedFold": (run) =>
    crossValidate(tuned(tree("species ~ .")), penguins, { ...run, resampling: kFold(3) }),
  "validation.bootstrap": (run) => bootstrap(linear("mpg ~ weight + factor(origin)"), cars, { ...run, resamples: 50 }),
  "validation.simulation": (run) =>
    biasVariance(tree("mpg ~ weight"), cars, {
      ...run,
      grid: { maxDepth: [1, 3] },
      truth: (row) => 6e4 / Number(row.weight),
      noise: 3,
      simulations: 5,
    }),
  kMeans: (run) => kMeans(cars.select(["mpg", "weight"]), { ...run, k: 3 }),
};

async function runElsewhere(work, threads) {
  const sent = [];
  const run = async (batch, onOutput) => {
    sent.push({ job: batch.job, id: pack(batch).id });
    const { job, shared, inputs, seed } = afterTravel(batch);
    expect(shared).toStrictEqual(batch.shared);
    const runTask = findJob(jobs, job).start(shared);
    for (let index = inputs.length - 1; index >= 0; index--) {
      const output = await runTask(inputs[index] as never, createContext({ seed, threads: 1 }));
      onOutput(index, fromBytes(toBytes(output)));
    }
  };
  return { result: await work({ executor: { run }, threads }), sent };
}

const contentOf = (result) => [String(result), toBytes(JSON.parse(JSON.stringify(result)))];

test("only these jobs leave the machine", () => {
  expect(new Set(jobs.filter(({ local }) => !local).map(({ name }) => name))).toEqual(new Set(Object.keys(runs)));
});

test.each(Object.entries(runs))("%s is plain data, and the same tasks on any number of threads", async (job, work) => {
  const { result, sent } = await runElsewhere(work, 1);
  expect(sent.map((batch) => batch.job)).toContain(job);
  expect(contentOf(result)).toEqual(contentOf(await work({ threads: 1 })));
  expect((await runElsewhere(work, 7)).sent).toEqual(sent);
});

test("a study of every family that suits a table gives the same result", async () => {
  const work = (run) => study(penguins.take([...Array(60).keys()]), "sex", { ...run, folds: 2 });
  const [{ result }, local] = [await runElsewhere(work, 1), await work({ threads: 1 })];
  expect(result.comparison.ranking.length).toBeGreaterThan(5);
  expect(contentOf(result.comparison)).toEqual(contentOf(local.comparison));
  expect(await foldwise.modelToBytes(result.model)).toEqual(await foldwise.modelToBytes(local.model));
});
