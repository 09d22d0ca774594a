import type { Table } from "foldwise";
import { boxPlot, densityPlot, histogram, type Picture, scatterPlot } from "foldwise/plot";
import { benchmark, type Case } from "../case.ts";
import { simulate } from "../tables.ts";

/** From a table to SVG markup. The score is its size in kilobytes. */
function picture(name: string, rows: number, draw: (table: Table) => Picture): Case {
  return benchmark({
    name: `${name} of ${rows} rows`,
    data: () => simulate({ rows, columns: 5, classes: 3 }),
    run: (table) => String(draw(table)),
    score: (markup) => markup.length / 1000,
    peers: [{ name: "R graphics", script: "plots.R", settings: { picture: name } }],
  });
}

const scatter = (table: Table): Picture => scatterPlot(table, { x: "x1", y: "x2", group: "y" });

export const cases: Case[] = [
  picture("scatter", 1000, scatter),
  picture("scatter", 1_000_000, scatter),
  picture("histogram", 1_000_000, (table) => histogram(table, { x: "x1" })),
  picture("box", 1_000_000, (table) => boxPlot(table, { x: "x1", group: "y" })),
  picture("density", 1_000_000, (table) => densityPlot(table, { x: "x1" })),
];
