import { elasticNet, folds, tuned } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

interface Settings {
  readonly shape: Shape;
  readonly alpha?: number;
  readonly target?: number;
  /** How many lambdas the default path has, so that scikit-learn can be given the same. */
  readonly lambdas?: number;
}

function crossValidated(name: string, { shape, alpha = 1, target, lambdas }: Settings): Case {
  const { rows, columns, classes } = shape;
  const family = classes === undefined ? "gaussian" : classes === 2 ? "binomial" : "multinomial";
  const peers: Peer[] = [
    { name: "cv.glmnet", script: "glmnet.R", settings: { family, alpha, parallel: false } },
    { name: "cv.glmnet, forked", script: "glmnet.R", settings: { family, alpha, parallel: true } },
    ...(lambdas ? [1, 2] : []).map((jobs) => ({
      name: `LassoCV, n_jobs=${jobs}`,
      script: "lasso.py",
      settings: { lambdas, jobs },
    })),
  ];
  const metric = classes ? "logLoss" : "mse";
  return benchmark({
    name: `${name}, ${rows} × ${columns}`,
    target,
    data: () => simulate({ ...shape, linear: true }),
    run: (table) => {
      const resampling = folds(Array.from({ length: rows }, (_fold, row) => row % 10));
      return tuned(elasticNet("y ~ .", { alpha }), { resampling }).fit(table, { threads: THREADS });
    },
    // glmnet scores classes by their deviance, which is twice the log loss.
    score: ({ tuning }) => (classes ? 2 : 1) * tuning.candidates[tuning.best].metrics[metric].mean,
    peers,
  });
}

export const cases: Case[] = [
  crossValidated("tall lasso", { shape: { rows: 10_000, columns: 200 }, target: 4, lambdas: 79 }),
  crossValidated("wide lasso", { shape: { rows: 300, columns: 3000 }, target: 2 }),
  crossValidated("very wide lasso", { shape: { rows: 100, columns: 10_000 }, target: 2 }),
  crossValidated("tall ridge", { shape: { rows: 10_000, columns: 200 }, alpha: 0 }),
  crossValidated("wide ridge", { shape: { rows: 300, columns: 3000 }, alpha: 0 }),
  crossValidated("wide elastic net", { shape: { rows: 300, columns: 3000 }, alpha: 0.5 }),
  crossValidated("tall binomial", { shape: { rows: 10_000, columns: 50, classes: 2 } }),
  crossValidated("wide binomial", { shape: { rows: 300, columns: 3000, classes: 2 } }),
  crossValidated("multinomial", { shape: { rows: 2000, columns: 30, classes: 4 } }),
];
