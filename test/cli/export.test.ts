import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { exportModel } from "../../src/export/index.ts";
import { loadModel, readTable } from "../../src/index.ts";
import { load } from "../export/run-typescript.ts";
import { foldwise, scratchFolder } from "../support/command.ts";

const file = scratchFolder();
const saved = file("penguins.foldwise");

beforeAll(() => foldwise("fit", "data/penguins.csv", "species", "-m", "tree", "--out", saved));

test("writes a module that predicts as the saved model does", async () => {
  const { code, stdout, stderr } = await foldwise("export", saved, "--to", "ts", "--out", file("model.ts"));
  expect({ code, stdout, stderr }).toEqual({
    code: 0,
    stdout: "",
    stderr: `Exported the model to ${file("model.ts")}\n`,
  });
  const rows = (await readTable("data/penguins.csv")).toObjects();
  const { predict } = load(readFileSync(file("model.ts"), "utf8"));
  expect(rows.map(predict)).toEqual([...(await loadModel(saved)).predict(rows)]);
});

test("prints a query, and passes on every flag", async () => {
  const flags = "--to sql --dialect duckdb --table birds --schema zoo --keep id,year --probabilities --unseen error";
  const options = {
    to: "sql",
    dialect: "duckdb",
    table: "birds",
    schema: "zoo",
    keep: ["id", "year"],
    probabilities: true,
    unseen: "error",
  };
  const stdout = exportModel(await loadModel(saved), options);
  expect(await foldwise("export", saved, ...flags.split(" "))).toEqual({ code: 0, stdout, stderr: "" });
});

test("never writes over the model", async () => {
  const before = readFileSync(saved);
  expect(await foldwise("export", saved, "--to", "ts", "--out", saved)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("also reads"),
  });
  expect(readFileSync(saved)).toEqual(before);
});

test("a refusal names the model and writes nothing", async () => {
  await foldwise("fit", "data/penguins.csv", "species", "-m", "knn", "--out", file("knn.foldwise"));
  const result = await foldwise("export", file("knn.foldwise"), "--to", "sql", "--out", file("knn.sql"));
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('"knn" cannot be exported') });
  expect(existsSync(file("knn.sql"))).toBe(false);
});
