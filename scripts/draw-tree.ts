// Writes the README's tree: npx tsx scripts/draw-tree.ts
import { writeFile } from "node:fs/promises";
import { readTable, tree } from "../src/index.ts";
import { plot } from "../src/plot/index.ts";

const cars = await readTable("data/auto.csv");
const model = await tree("mpg ~ . - name").fit(cars, { threads: 1 });
const picture = plot(model, { title: "Miles per gallon of 392 cars", width: 720, opaque: true });
await writeFile("docs/images/tree.svg", `${picture}\n`);
