import { expect, test } from "vitest";
import { glm, linear } from "../../src/index.ts";
import { randomTable } from "./random-table.ts";
import { expectClose, fixture, pluck } from "./support.ts";

test.each(fixture("random-fits"))("$seed: $engine $family $link $formula", async (expected) => {
  const { seed, n, engine, family, link, formula, weighted } = expected;
  const weights = weighted ? "w" : undefined;
  const learner = engine === "lm" ? linear(formula, { weights }) : glm(formula, { family, link, weights });
  const model = await learner.fit(randomTable(seed, n, family));
  expect(pluck(model.coefficients, "term")).toEqual(expected.terms);
  expectClose(pluck(model.coefficients, "estimate"), expected.estimates, 1e-9, 1e-5);
  expectClose(pluck(model.coefficients, "se"), expected.se);
  expectClose([model.deviance, model.aic], [expected.deviance, expected.aic]);
  if (engine === "lm") return;
  // With an offset the null model is itself iterated, to R's tolerance.
  expectClose(model.nullDeviance, expected.nullDeviance, 1e-7);
  expect(model.iterations).toBe(expected.iterations);
});
