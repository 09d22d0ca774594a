import { expect, it } from "vitest";
import { baseline, compare, crossValidate, kFold, leaveOneOut, linear, logistic, tree } from "../../src/index.ts";
import { cars, close, penguins, r, sequence } from "./support.ts";

const pair = [linear("mpg ~ horsepower"), linear("log(mpg) ~ horsepower")];

it("ranks on the response's own scale, with Nadeau and Bengio's interval", async () => {
  const { ranking, pairs } = await compare(pair, cars, { metric: "mse" });
  expect(ranking.map(({ index }) => index)).toEqual([1, 0]);
  expect(ranking.map(({ difference }) => difference)).toEqual(
    close([{ estimate: 0, se: 0, lower: 0, upper: 0, p: 1 }, r.difference]),
  );
  expect(pairs).toMatchObject([close({ first: ranking[0].name, lower: -r.difference.upper, p: r.difference.p })]);
});

it("notes pooling only for the metric that it ranks by", async () => {
  const resampling = leaveOneOut();
  const byMse = await compare(pair, cars, { resampling, metric: "mse" });
  expect(byMse.notes).toEqual([]);
  expect(byMse.ranking[0].result.notes.join()).toMatch(/pooled.*r2/);
  expect((await compare(pair, cars, { resampling, metric: "r2" })).notes.join()).toMatch(/pooled.*r2/);
});

it("does not let repeats shrink the interval to nothing", async () => {
  const { ranking } = await compare(pair, cars, { metric: "mse", resampling: kFold(10, { repeats: 50 }) });
  expect(ranking[1].difference.se).toBeGreaterThan(r.difference.se / 2);
});

it("uses only the rows that every learner can", async () => {
  const formula = "body_mass ~ sex + species";
  const { ranking, rowCount } = await compare({ routes: tree(formula), drops: linear(formula) }, penguins);
  const complete = await crossValidate(
    tree(formula),
    penguins.filter(({ sex }) => sex !== null),
  );
  expect(rowCount).toBe(333);
  expect(ranking.find(({ name }) => name === "routes").result.metrics).toEqual(complete.metrics);
});

it("puts the largest first where larger is better, and tells like learners apart", async () => {
  const learners = [baseline("sex ~ 1"), tree("sex ~ .", { maxDepth: 1 }), tree("sex ~ .")];
  expect((await compare(learners, penguins)).ranking.map(({ name }) => name)).toEqual(["tree 2", "tree 1", "baseline"]);
});

it("goes on without a learner that cannot be fitted", async () => {
  const few = cars.take(sequence(12, (row) => 30 * row));
  const { ranking, failures } = await compare({ wild: linear("mpg ~ poly(weight, 15)"), tame: pair[0] }, few);
  expect([ranking, failures]).toMatchObject([[{ name: "tame" }], [{ name: "wild", index: 0 }]]);
});

it("refuses learners that predict different things", async () => {
  await expect(compare([pair[0], linear("weight ~ year")], cars)).rejects.toThrow(
    'predicts "mpg" and another "weight"',
  );
  await expect(compare([linear("origin ~ year"), logistic("origin ~ year")], cars)).rejects.toThrow('the same "task"');
  for (const learners of [[], pair[0], undefined])
    await expect(compare(learners, cars)).rejects.toThrow("needs a list");
});

it("prints", async () => {
  expect(String(await compare(pair, cars, { metric: "mse" }))).toMatchInlineSnapshot(`
    "Regression of mpg on 392 rows, by 10-fold cross-validation

                                     mse     SE  From best      95% interval       p
    linear: log(mpg) ~ horsepower  21.31  2.378
    linear: mpg ~ horsepower       24.16  2.203      2.851  0.03709 to 5.665  0.0476"
  `);
});
