// Every part of the product at three sizes, with no peer: ten times the rows should cost about ten times the time.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  boost,
  contributions,
  crossValidate,
  csvText,
  describeTable,
  evaluate,
  forest,
  impute,
  kFold,
  linear,
  loadModel,
  logistic,
  modelToBytes,
  partialDependence,
  pca,
  permutationImportance,
  saveModel,
  selectBest,
  split,
  standardize,
  type Table,
  table,
  tree,
} from "foldwise";
import { histogram, rocPlot } from "foldwise/plot";
import { benchmark, type Case, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

type Feature = Pick<Case, "prepare" | "run">;

const run = { threads: THREADS };
const mixed = { columns: 12, categories: 2, classes: 2, missing: 0.02 };
const fitBoost = (data: Table) => boost("y ~ .", { trees: 50 }).fit(data, run);

function feature<Prepared>(
  work: (data: Table, prepared: Prepared) => unknown,
  prepare?: (data: Table, folder: string) => Prepared | Promise<Prepared>,
): Feature {
  return { run: work, prepare } as Feature;
}

function command(...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, ["dist/node/cli.js", ...args], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(String(stderr));
}

async function writeFiles(data: Table, folder: string): Promise<{ csv: string; model: string }> {
  const files = { csv: join(folder, "data.csv"), model: join(folder, "model.foldwise") };
  writeFileSync(files.csv, csvText(data));
  await saveModel(await fitBoost(data), files.model);
  return files;
}

const features: Record<string, Feature> = {
  "table from objects": feature(
    (_data, rows: object[]) => table(rows),
    (data) => data.toObjects(),
  ),
  describe: feature((data) => describeTable(data)),
  split: feature((data) => split(data, { strata: "y" })),
  "encoding of poly, ns and interactions": feature((data) =>
    linear("x1 ~ poly(x2, 3) + ns(x3, 4) + x4 * x12").fit(data, run),
  ),
  steps: feature((data) =>
    logistic("y ~ .", { steps: [impute(), standardize(), selectBest({ count: 8 }), pca({ count: 4 })] }).fit(data, run),
  ),
  "cross-validated logistic": feature((data) =>
    crossValidate(logistic("y ~ ."), data, { resampling: kFold(5), ...run }),
  ),
  evaluate: feature((data, model) => evaluate(model, data), fitBoost),
  "evaluate with intervals": feature((data, model) => evaluate(model, data, { level: 0.95 }), fitBoost),
  "save and load": feature(
    async (_data, model) => loadModel(await modelToBytes(model)),
    (data) => tree("y ~ .", { cp: 0 }).fit(data, run),
  ),
  "permutation importance": feature((data, model) => permutationImportance(model, data), fitBoost),
  "partial dependence": feature((data, model) => partialDependence(model, data, "x1"), fitBoost),
  contributions: feature((data, model) => contributions(model, data), fitBoost),
  histogram: feature((data) => String(histogram(data, { x: "x1", group: "y" }))),
  "ROC plot": feature(
    (_data, scores) => String(rocPlot(scores)),
    async (data) => evaluate(await fitBoost(data), data),
  ),
  "foldwise predict": feature((_data, { csv, model }) => command("predict", model, csv), writeFiles),
  "foldwise train": feature((_data, { csv }) => command("train", csv, "y"), writeFiles),
};

const shapes: Record<string, Omit<Shape, "rows">> = {
  plain: { columns: 12 },
  wide: { columns: 300 },
  "20 classes": { columns: 12, classes: 20 },
  "500 levels": { columns: 12, categories: 2, levels: 500 },
  "heavy ties": { columns: 12, distinct: 3 },
  "30% missing": { columns: 12, missing: 0.3 },
  sorted: { columns: 12, sorted: true },
  weighted: { columns: 12, weighted: true },
};

function shapeCases(name: string, shape: Omit<Shape, "rows">): Case[] {
  const weights = shape.weighted ? "w" : undefined;
  const learners = {
    regression: (shape.classes ? logistic : linear)("y ~ .", { weights, steps: shape.missing ? [impute()] : [] }),
    tree: tree("y ~ .", { weights, cp: 0.0001 }),
    forest: forest("y ~ .", { weights, trees: 20 }),
    boost: boost("y ~ .", { weights, trees: 50 }),
  };
  return Object.entries(learners).map(([family, learner]) =>
    benchmark({
      name: `shape ${name}: ${family}`,
      data: () => simulate({ rows: 30_000, ...shape }),
      run: (data) => learner.fit(data, run),
      peers: [],
    }),
  );
}

export const cases: Case[] = [
  ...[300, 30_000, 1_000_000].flatMap((rows) =>
    Object.entries(features).map(([name, timed]) => ({
      name: `${name}, ${rows} rows`,
      data: () => simulate({ rows, ...mixed }),
      peers: [],
      ...timed,
    })),
  ),
  ...Object.entries(shapes).flatMap(([name, shape]) => shapeCases(name, shape)),
];
