import { linkSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evaluate, loadModel, readTable } from "../../src/index.ts";
import { loadCatalogue } from "../../src/study/index.ts";
import { foldwise, scratchFolder } from "../support/command.ts";

const catalogue = await loadCatalogue();
const file = scratchFolder();
// Least squares on these rows: intercept 2.2 and slope 0.6.
const line = file("line.csv", "x,y,note\n1,2,1\n2,4,about 12\n3,5,3\n4,4,4\n5,5,5\n");
// Logistic regression on these: intercept -2.6733796 and slope 0.5940844.
const binary = file("binary.csv", "x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n6,0\n7,1\n8,1\n");
const csv = (text) => readTable(new TextEncoder().encode(text));

describe("train", () => {
  test("ranks, scores and saves a model that predict then uses on the same file", async () => {
    const trained = await foldwise(
      "train",
      "data/penguins.csv",
      "species",
      "-m",
      "tree,lda",
      "--out",
      file("penguins.foldwise"),
    );
    expect(trained).toMatchObject({ code: 0, stderr: expect.stringContaining("Saved the model") });
    expect(trained.stdout).toMatch(/baseline[\s\S]*Winner: lda[\s\S]*accuracy/);

    const predicted = await foldwise(
      "predict",
      file("penguins.foldwise"),
      "data/penguins.csv",
      "--probabilities",
      "--keep",
      "species",
    );
    const rows = await csv(predicted.stdout);
    const model = await loadModel(file("penguins.foldwise"));
    expect(rows.names).toEqual([
      "species",
      "prediction",
      "probability_Adelie",
      "probability_Chinstrap",
      "probability_Gentoo",
    ]);
    expect(rows.column("prediction")).toEqual([...model.predict(await readTable("data/penguins.csv"))]);
    expect(rows.column("prediction")).not.toContain(null);
  });

  test("prints only JSON with --json, the same on any number of threads", async () => {
    const args = [
      "train",
      "data/auto.csv",
      "mpg ~ . - name",
      "-m",
      "linear,forest",
      "--metric",
      "mae",
      "--seed",
      "3",
      "--json",
    ];
    const { stdout } = await foldwise(...args, "--threads", "1", "--out", file("mpg.foldwise"));
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({
      metric: "mae",
      seed: 3,
      rows: { train: 314, test: 78 },
      winner: { model: "forest" },
    });
    expect(result.ranking.map(({ model }) => model)).toEqual(["forest", "linear", "baseline"]);
    expect((await foldwise(...args, "--threads", "3")).stdout).toBe(stdout);
    expect(evaluate(await loadModel(file("mpg.foldwise")), await readTable("data/auto.csv")).trainingRows).toBe(314);
  });
});

describe("fit", () => {
  test("is least squares for a number, and never reads a removed column", async () => {
    for (const formula of ["y ~ . - note", "y ~ x"]) {
      const { coefficients } = JSON.parse((await foldwise("fit", line, formula, "--json")).stdout);
      expect(coefficients.map(({ estimate }) => estimate)).toEqual([expect.closeTo(2.2, 12), expect.closeTo(0.6, 12)]);
    }
  });

  test("takes two distinct numbers as classes, with a positive one to choose", async () => {
    const slope = async (...flags) =>
      JSON.parse((await foldwise("fit", binary, "y", "--json", ...flags)).stdout).coefficients[1].estimate;
    expect(await slope()).toBeCloseTo(0.5940844, 6);
    expect(await slope("--positive", "0")).toBeCloseTo(-0.5940844, 6);
    expect((await foldwise("fit", binary, "y", "-m", "linear")).stdout).toContain("Regression of y");
  });

  test("passes options on", async () => {
    const { stdout } = await foldwise("fit", line, "y ~ x", "-m", "lasso", "--set", "lambda=0.1", "--json");
    expect(JSON.parse(stdout).coefficients[1].estimate).toBeCloseTo(0.5292893, 6);
  });

  test.each(catalogue.map(({ family }) => family))("fits $name, as text and as JSON", async ({ name, tasks }) => {
    const formula = tasks.includes("regression") ? "body_mass ~ bill_len + island" : "sex ~ bill_len + body_mass";
    expect((await foldwise("fit", "data/penguins.csv", formula, "-m", name)).stdout).toContain(`${name}: ${formula}`);
    expect(JSON.parse((await foldwise("fit", "data/penguins.csv", formula, "-m", name, "--json")).stdout).family).toBe(
      name,
    );
  });
});

describe("predict", () => {
  test("keeps a row without a prediction in its place, and says so", async () => {
    await foldwise("fit", line, "y ~ x", "--out", file("line.foldwise"));
    const rows = file("new.csv", "id,X\n007,1\n=1+1,\n9,3\n");
    const { stdout, stderr } = await foldwise("predict", file("line.foldwise"), rows, "--json", "--keep", "id");
    expect(JSON.parse(stdout)).toEqual([
      { id: "007", prediction: expect.closeTo(2.8, 12) },
      { id: "=1+1", prediction: null },
      { id: "9", prediction: expect.closeTo(4, 12) },
    ]);
    expect(stderr).toContain("No prediction for 1 row");
    expect((await csv((await foldwise("predict", file("line.foldwise"), rows)).stdout)).rowCount).toBe(3);
    expect((await foldwise("predict", file("line.foldwise"), rows, "--keep", "id")).stdout).not.toMatch(/^"?=/m);
  });

  test("explains with columns that add up to the prediction", async () => {
    await foldwise("fit", "data/auto.csv", "mpg ~ weight + year", "-m", "boost", "--out", file("boost.foldwise"));
    const rows = JSON.parse(
      (await foldwise("predict", file("boost.foldwise"), "data/auto.csv", "--explain", "--json")).stdout,
    );
    expect(rows).toHaveLength(392);
    for (const row of rows)
      expect(row.baseline + row.contribution_weight + row.contribution_year).toBeCloseTo(row.prediction, 9);
  });

  test("reports an unseen level, or refuses it", async () => {
    await foldwise(
      "fit",
      file("levels.csv", "g,y\na,1\na,3\nb,10\nb,12\nb,14\n"),
      "y",
      "--out",
      file("levels.foldwise"),
    );
    const args = ["predict", file("levels.foldwise"), file("unseen.csv", "g\na\nz\nz\n")];
    const { stdout, stderr } = await foldwise(...args);
    expect((await csv(stdout)).column("prediction")).toEqual([2, 8, 8].map((value) => expect.closeTo(value, 12)));
    expect(stderr).toContain('"z" in "g" (2 rows)');
    expect(await foldwise(...args, "--unseen", "error")).toMatchObject({ code: 1, stdout: "" });
  });
});

test("describe shows each column's type and gaps", async () => {
  const { stdout } = await foldwise("describe", "data/penguins.csv");
  expect(stdout).toMatch(/sex +category +11/);
  expect(JSON.parse((await foldwise("describe", "data/penguins.csv", "--json")).stdout).columns).toHaveLength(8);
});

test.each([
  [["train", "data/auto.csv", "mgp"], /"mgp".*Did you mean "mpg"/],
  [["train", "data/auto.csv", "mpg ~ weight +"], /formula/],
  [["train", "data/auto.csv", "mpg ~ . - nmae"], /Did you mean "name"/],
  [["train", "data/auto.csv", "mpg", "-m", "forrest"], /Did you mean "forest"/],
  [["train", "data/auto.csv", "mpg", "--metric", "auc"], /auc/],
  [["train", "data/auto.csv", "mpg", "--seed", "one"], /must be a number/],
  [["train", "data/auto.csv", "mpg", "~", "weight"], /put a formula in quotes/],
  [["train", "data/auto.csv", "mpg", "--out", "no/such/folder/model"], /no folder/],
  [["train", "absent.csv", "mpg"], /absent\.csv/],
  [["train", binary, "y"], /at least 10 rows/],
  [["fit", "data/auto.csv", "mpg", "-m", "tree", "--set", "cp=-1"], /"cp" option of tree/],
  [["predict", "data/auto.csv", "data/auto.csv"], /not a Foldwise model file/],
  [["trian"], /Did you mean train/],
])("a mistake exits with a message and no stack trace: %j", async (args, message) => {
  const { code, stdout, stderr } = await foldwise(...args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("no output may replace its input, under any name", async () => {
  const before = readFileSync(binary, "utf8");
  linkSync(binary, file("link.csv"));
  for (const out of [binary, file("link.csv")]) {
    expect(await foldwise("fit", binary, "y", "--out", out)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("also reads"),
    });
  }
  expect(readFileSync(binary, "utf8")).toBe(before);
});
