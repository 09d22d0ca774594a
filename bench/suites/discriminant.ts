import { lda, qda } from "foldwise";
import { benchmark, type Case, THREADS } from "../case.ts";
import { simulate } from "../tables.ts";

/** Fits and predicts the same rows. The score is the accuracy. */
function discriminant(family: "lda" | "qda", rows: number, columns: number): Case {
  return benchmark({
    name: `${family} ${rows} x ${columns}, 3 classes`,
    target: 1,
    data: () => simulate({ rows, columns, classes: 3 }),
    run: async (table) => (await { lda, qda }[family]("y ~ .").fit(table, { threads: THREADS })).predict(table),
    score: (predicted, table) => table.column("y").filter((label, row) => label === predicted[row]).length / rows,
    peers: [
      { name: "scikit-learn", script: "discriminant.py", settings: { family } },
      { name: "MASS", script: "discriminant.R", settings: { family } },
    ],
  });
}

export const cases: Case[] = (["lda", "qda"] as const).flatMap((family) => [
  discriminant(family, 500, 10),
  discriminant(family, 100_000, 30),
  discriminant(family, 10_000, 200),
]);
