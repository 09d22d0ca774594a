// Runs each lesson of examples/, and checks that its numbers bear out its words.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/command.ts";

const run = promisify(execFile);
const scratch = scratchFolder();

/** The numbers that follow `start` on the first line that begins with it. */
function numbersAfter(output, start) {
  const line = output.split("\n").find((text) => text.startsWith(start));
  expect(line, start).toBeDefined();
  return line
    .slice(start.length)
    .match(/(?<!\w)-?\d[\d.]*(e-\d+)?/g)
    .map(Number);
}

function expectRising(...values) {
  for (let at = 1; at < values.length; at++) expect(values[at]).toBeGreaterThan(values[at - 1]);
}

const claims = {
  "1-pruning": (read) => {
    const [small, middling, large] = ["1 ", "6 ", "32 "].map(read);
    expectRising(large[0], middling[0], small[0]);
    expectRising(small[1], middling[1], large[1]);
    const [stump, pruned, full] = ["stump:", "pruned:", "full:"].map(read);
    expect(full.slice(0, 2)).toEqual([200, 0]);
    expectRising(0.5, pruned[2], stump[2], full[2]);
  },
  "2-cross-validation": (read, output) => {
    expect(output).toMatch(/degree = 3\).*<- best/);
    const [nearest, middling, widest] = ["1 ", "9 ", "201 "].map(read);
    expect(nearest[0]).toBe(0);
    expectRising(middling[1], Math.min(nearest[1], widest[1]));
    expectRising(0, ...["true boundary:", "polynomial:", "neighbours:"].flatMap(read));
  },
  "3-classification-tree": (read) => {
    const [usual, cautious] = ["usual:", "cautious:"].map(read);
    expectRising(usual[0], cautious[0]);
    expectRising(cautious[1], usual[1]);
  },
  "4-bootstrap-to-forests": (read, output) => {
    const [resampled, byFormula] = read("standard error:");
    expect(resampled / byFormula).toBeCloseTo(1, 1);
    expect(new Set(output.match(/asks whether \w+/g)).size).toBeGreaterThan(1);
    const [forest, bagging, tree] = ["forest ", "bagging ", "tree "].map((name) => read(name)[0]);
    expectRising(forest, bagging, tree);
    expect(Math.abs(read("out-of-bag error:")[0] - forest)).toBeLessThan(0.015);
  },
  "5-least-squares-to-lasso": (read, output) => {
    const [clean, spoiled] = ["clean:", "spoiled:"].map(read);
    expectRising(clean[0], spoiled[0]);
    expectRising(clean[1], 1, spoiled[1]);
    const orders = [1, 2, 3, 4, 5, 6].map((degree) => read(`speed ~ poly(age, ${degree})`));
    expectRising(...orders.map(([training]) => -training));
    for (const [, heldOut, se] of orders) expect(orders[0][1] - heldOut).toBeLessThan(se);
    const [exact, sparse] = ["least squares:", "lasso:"].map(read);
    expect(exact[0]).toBe(0);
    expectRising(1, sparse[1], exact[1] / 2);
    expect(output).toMatch(/kept: (x[1-5] \S+ ){5}/);
  },
};

const lessons = readdirSync("examples").flatMap((name) => name.match(/^\d.*(?=\.ts$)/) ?? []);

test.each(lessons)("%s shows what it says, and draws it", async (lesson) => {
  const args = ["--import", import.meta.resolve("tsx"), resolve(`examples/${lesson}.ts`)];
  const { stdout } = await run("node", args, { cwd: scratch("") });
  claims[lesson]((start) => numbersAfter(stdout, start), stdout);

  const folder = scratch(`pictures/${lesson}`);
  const pictures = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(pictures.length).toBeGreaterThanOrEqual(4);
  for (const picture of pictures) expect(picture).toMatch(/^<svg(?!.*NaN).*<\/svg>$/s);
  expect(readFileSync("examples/README.md", "utf8")).toContain(`(${lesson}.ts)`);
});
