import { forest, kFold, type Table, tree, tuned } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

const run = { threads: THREADS };

function describe({ rows, columns, classes, distinct, categories, missing }: Shape): string {
  const traits = [
    classes ? `${classes} classes` : "regression",
    distinct && `${distinct} values`,
    categories && "categories",
    missing && "missing",
  ];
  return [`${rows} x ${columns}`, ...traits.filter(Boolean)].join(", ");
}

function rpart(control: object): Peer {
  return { name: "rpart", script: "trees.R", settings: { package: "rpart", control } };
}

function scikit(settings: object): Peer {
  return { name: "scikit-learn", script: "trees.py", settings: { package: "sklearn", ...settings } };
}

/** scikit-learn has no surrogate splits, so it is timed only where there are none. The score is the number of leaves. */
function fullTree(shape: Shape, surrogates: number): Case {
  return benchmark({
    name: `full tree, ${surrogates} surrogates, ${describe(shape)}`,
    target: 3,
    data: () => simulate(shape),
    run: (table: Table) => tree("y ~ .", { cp: 0, surrogates }).fit(table, run),
    score: (model) => model.leaves,
    peers: [rpart({ cp: 0, xval: 0, maxsurrogate: surrogates }), ...(surrogates ? [] : [scikit({ job: "tree" })])],
  });
}

function prunedTree(shape: Shape, cp: number): Case {
  return benchmark({
    name: `pruning by 10 folds from cp ${cp}, ${describe(shape)}`,
    target: 2,
    data: () => simulate(shape),
    run: (table: Table) => tuned(tree("y ~ .", { cp }), { resampling: kFold(10) }).fit(table, run),
    score: (model) => model.leaves,
    peers: [rpart({ cp, xval: 10 })],
  });
}

function forestSettings({ columns, classes }: Shape, trees: number): { trees: number; mtry: number } {
  return { trees, mtry: Math.floor(classes ? Math.sqrt(columns) : columns / 3) };
}

/** Our time includes the out-of-bag error, which is the score. The Python peers are spared it. */
function grownForest(shape: Shape, trees: number): Case {
  const settings = forestSettings(shape, trees);
  const isSmall = shape.rows < 1000;
  const python = { job: "forest", ...settings };
  const oneDal: Peer = {
    name: "oneDAL",
    script: "trees.py",
    environment: "onedal",
    target: 2,
    settings: { package: "sklearnex", ...python },
  };
  return benchmark({
    name: `forest of ${trees}, ${describe(shape)}`,
    target: isSmall ? 2 : 3,
    data: () => simulate(shape),
    run: async (table: Table) => (await forest("y ~ .", settings).fit(table, run)).outOfBag.error ?? Number.NaN,
    score: (error) => error,
    peers: [
      { name: "ranger", script: "trees.R", settings: { package: "ranger", ...settings } },
      ...(isSmall || shape.categories ? [] : [scikit(python), oneDal]),
    ],
  });
}

function forestPrediction(shape: Shape, trees: number): Case {
  const settings = forestSettings(shape, trees);
  return benchmark({
    name: `prediction by ${trees} trees, ${describe(shape)}`,
    target: 2,
    data: () => simulate(shape),
    prepare: (table: Table) => forest("y ~ .", settings).fit(table, run),
    run: (table: Table, model) => model.predict(table),
    peers: [scikit({ job: "predict", ...settings })],
  });
}

export const cases = [
  fullTree({ rows: 100_000, columns: 30 }, 0),
  fullTree({ rows: 100_000, columns: 30, classes: 3 }, 0),
  fullTree({ rows: 100_000, columns: 30 }, 5),
  prunedTree({ rows: 10_000, columns: 10 }, 0.001),
  prunedTree({ rows: 100_000, columns: 10, classes: 2 }, 0.01),
  grownForest({ rows: 400, columns: 10 }, 500),
  grownForest({ rows: 400, columns: 10, classes: 2 }, 500),
  grownForest({ rows: 10_000, columns: 10 }, 200),
  grownForest({ rows: 10_000, columns: 40, classes: 5 }, 100),
  grownForest({ rows: 20_000, columns: 12, distinct: 16 }, 100),
  grownForest({ rows: 20_000, columns: 12, classes: 2, categories: 4, missing: 0.05 }, 100),
  grownForest({ rows: 100_000, columns: 20 }, 20),
  grownForest({ rows: 100_000, columns: 30, classes: 2 }, 30),
  grownForest({ rows: 1_000_000, columns: 20 }, 4),
  forestPrediction({ rows: 10_000, columns: 10 }, 100),
  forestPrediction({ rows: 100_000, columns: 10, classes: 2 }, 30),
];
