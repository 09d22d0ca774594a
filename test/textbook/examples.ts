import { readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.env.FOLDWISE_TEXTBOOK;
if (!folder) throw new Error("Run these tests as: npm run test:textbook -- FOLDER");

const { examples } = JSON.parse(readFileSync(join(folder, "reference/textbook.json"), "utf8"));

/** A worked example: its recipe, rows, printed figures and R's figures. */
export function example(id) {
  const found = examples.find((candidate) => candidate.id === id);
  if (!found) throw new Error(`No example "${id}".`);
  return found;
}

export const dataFile = (name) => join(folder, "data", name);
