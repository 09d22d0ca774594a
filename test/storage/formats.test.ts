import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate, loadModel, readTable } from "../../src/index.ts";

const folder = "test/fixtures/model-files";
const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".foldwise"));
const penguins = await readTable("data/penguins.csv");

// Any model but the baseline predicts these responses well, unless its state was misread.
test.each(files)("%s opens, prints and predicts", async (file) => {
  const model = await loadModel(`${folder}/${file}`);
  const { r2, accuracy } = evaluate(model, penguins).metrics;
  expect(String(model)).toContain(`${model.family}: `);
  expect((r2 ?? accuracy) > 0.7).toBe(model.family !== "baseline");
});
