import { bootstrap, linear, logistic } from "foldwise";
import { benchmark, type Case, THREADS } from "../case.ts";
import { simulate } from "../tables.ts";

/** boot draws the same resamples, so the score, the first slope's standard error, is the same. It gives no BCa here. */
function coefficients(rows: number, resamples: number, classes?: number): Case {
  const settings = { resamples, cores: THREADS, logistic: classes !== undefined };
  return benchmark({
    name: `${classes ? "logistic" : "linear"} ${rows} x 10, ${resamples} resamples`,
    target: 10,
    data: () => simulate({ rows, columns: 10, classes, linear: true }),
    run: (table) => bootstrap((classes ? logistic : linear)("y ~ ."), table, { resamples, threads: THREADS }),
    score: ({ terms }) => terms[1].se,
    peers: [
      { name: "boot, formula", script: "bootstrap.R", settings },
      { name: "boot, matrix", script: "bootstrap.R", settings: { ...settings, matrix: true } },
    ],
  });
}

export const cases: Case[] = [coefficients(1000, 2000), coefficients(10_000, 1000), coefficients(1000, 1000, 2)];
