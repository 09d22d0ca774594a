import fc from "fast-check";
import { expect, test } from "vitest";
import { random, readTable, table } from "../../src/index.ts";
import { quantile } from "../../src/math/index.ts";
import { lineBand } from "../../src/plot/data/scatter.ts";
import { bandwidthOf, boxOf, densityOf } from "../../src/plot/data/summaries.ts";
import { thinned } from "../../src/plot/drawing/marks.ts";
import { shorten, shortenAll, textWidth } from "../../src/plot/drawing/text.ts";
import { boxPlot, densityPlot, histogram, linePlot, plot, scatterPlot, violinPlot } from "../../src/plot/index.ts";
import r from "../fixtures/plot/r.json" with { type: "json" };
import { cornersOf, find, numberOf, parse, rulerOf, textsOf } from "./reading.ts";

const cars = await readTable("data/auto.csv");
const [power, mpg] = ["horsepower", "mpg"].map((name) => Float64Array.from(cars.column(name)));
const everyPlot = (data) => [
  ...[histogram, boxPlot, violinPlot, densityPlot].map((draw) => () => draw(data, { x: "x", group: "group" })),
  () => scatterPlot(data, { x: "x", y: "y", group: "group", fit: true }),
  () => linePlot(data, { x: "x", y: "y", group: "group" }),
];

test("the density has R's bandwidth and grid, and is within a thousandth of the exact peak", () => {
  expect(bandwidthOf(power.slice())).toBeCloseTo(r.density.bandwidth, 10);
  const points = densityOf(power.slice()).filter((_, point) => point % 32 === 0);
  for (const [index, [x, y]] of points.entries()) {
    expect(x).toBeCloseTo(r.density.x[index], 9);
    expect(Math.abs(y - r.density.y[index])).toBeLessThan(1e-3 * Math.max(...r.density.y));
  }
});

test("the box has R's quartiles, whiskers and outliers", () => {
  expect(boxOf(power.slice())).toEqual(r.box);
});

test("a box's quartiles are those of the sorted values", () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 1, size: "medium" }),
    (values) => {
      const sorted = Float64Array.from(values).sort();
      expect(boxOf(Float64Array.from(values)).quartiles).toEqual([0.25, 0.5, 0.75].map((p) => quantile(sorted, p)));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("the band is that of predict.lm", () => {
  const spans = lineBand(power, mpg, Int32Array.from(power.keys()), 0.9).filter((_, step) => step % 20 === 0);
  expect(spans.map((span) => span.slice(1))).toEqual(r.band.map((ends) => ends.map((end) => expect.closeTo(end, 9))));
});

test("the bars of a histogram read as R's counts", () => {
  const picture = histogram(cars, { x: "mpg", bins: 8 });
  const heights = find(picture, '[aria-label="rect"] rect').map((bar) => rulerOf(picture, "y")(numberOf(bar, "y")));
  expect(heights.map(Math.round)).toEqual(r.counts);
});

test("points lie at their values, and rows that cannot be drawn are counted", () => {
  const picture = scatterPlot(table({ x: [1, 2, 10, null], y: [-5, 30, 12, 1] }), { x: "x", y: "y" });
  const [x, y] = [rulerOf(picture, "x"), rulerOf(picture, "y")];
  const points = find(picture, '[aria-label="dot"] circle').map((dot) => [
    x(numberOf(dot, "cx")),
    y(numberOf(dot, "cy")),
  ]);
  expect(points.flat().map(Math.round)).toEqual([1, -5, 2, 30, 10, 12]);
  expect(textsOf(picture)).toContain("Left out: 1 row with a missing or infinite value.");
});

test("a line goes through the means in the order of x", () => {
  const picture = linePlot(table({ x: [3, 1, 2, 1], y: [9, 2, 7, 4] }), { x: "x", y: "y" });
  const corners = cornersOf(find(picture, '[aria-label="line"] path')[0]);
  expect(corners.map(([, pixel]) => Math.round(rulerOf(picture, "y")(pixel)))).toEqual([3, 7, 9]);
});

test.each([
  [["2001-03-01", "2024-03-01"], "2010"],
  [["2024-01-10", "2024-08-20"], "2024-04"],
  [["2024-01-10", "2024-01-16"], "2024-01-12"],
  [["2024-01-10T01:00Z", "2024-01-10T20:00Z"], "2024-01-10 12:00"],
])("dates from %j have a tick at %s", (days, tick) => {
  const data = table({ day: days.map((day) => new Date(day)), y: [1, 2] });
  expect(textsOf(linePlot(data, { x: "day", y: "y" }), '[aria-label="x-axis tick label"]')).toContain(tick);
});

test("a million rows give small pictures that keep a lone outlier", () => {
  const stream = random(1);
  const draw = () => new Float64Array(1e6).map(() => stream.normal());
  const [x, y] = [new Float64Array(1e6).map((_, row) => row), draw().fill(50, 500_000, 500_001)];
  const data = table({ x, y, group: draw().map((value) => Number(value > 0)) });
  const pictures = everyPlot(data).map((make) => make());
  for (const picture of pictures) expect(String(picture).length).toBeLessThan(100_000);
  const cells = find(pictures[4], '[aria-label="cells"] path').flatMap((path) =>
    path.getAttribute("d").match(/(?<= )\d+/g),
  );
  expect(cells.filter((row) => Number(row) < 30)).toHaveLength(1);
});

test("any small table is drawn without a broken number, or refused clearly", () => {
  const number = fc.oneof(fc.constantFrom(0, 1, null), fc.double({ min: -1e12, max: 1e12, noNaN: true }));
  const rows = fc.array(fc.record({ x: number, y: number, group: fc.constantFrom("a", "b", null) }), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(rows, fc.constantFrom(0, 1e9), (given, shift) => {
    const data = given.map(({ x, y, group }) => ({ x: x === null ? null : x + shift, y, group }));
    for (const make of everyPlot(data)) {
      let outcome = "";
      try {
        outcome = String(make());
      } catch (error) {
        expect(error).toMatchObject({ code: "too-little-data" });
      }
      expect(outcome).not.toMatch(/NaN|Infinity|undefined|⚠/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("thinning a line keeps its ends and extremes", () => {
  const property = fc.property(fc.integer({ min: 1, max: 9000 }), (length) => {
    const stream = random(length);
    const ys = Array.from({ length }, () => stream.normal());
    const heights = thinned([...ys.keys()], ys).map(([, y]) => y);
    expect(heights.length).toBeLessThanOrEqual(2004);
    expect(heights).toEqual(expect.arrayContaining([ys[0], ys.at(-1), Math.min(...ys), Math.max(...ys)]));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("shortened labels fit, and stay apart", () => {
  const property = fc.property(
    fc.string({ unit: "grapheme", size: "large" }),
    fc.integer({ min: 40, max: 300 }),
    (text, width) => {
      expect(textWidth(shorten(text, width))).toBeLessThanOrEqual(width + 1e-9);
    },
  );
  fc.assert(property, { seed: 1 });
  const names = ["systolic", "diastolic"].map((kind) => `mean of the ${kind} pressure at rest`);
  expect(shortenAll(names, 80)).toEqual(["…systolic…", "…diastolic…"]);
});

test("the options size and title a picture, and Jupyter's kernels get it on white", () => {
  const picture = histogram(cars, { x: "mpg", width: 400, title: "Fuel economy" });
  expect(parse(picture).getAttribute("width")).toBe("400");
  expect(textsOf(picture)[0]).toBe("Fuel economy");
  const opaque = String(histogram(cars, { x: "mpg", width: 400, title: "Fuel economy", opaque: true }));
  expect(find(opaque, "rect")[0].getAttribute("fill")).toBe("#fff");
  for (const hook of [Symbol.for("Jupyter.display"), "_toMime"]) {
    expect(picture[hook]()).toEqual({ "image/svg+xml": opaque, "text/plain": "Fuel economy" });
  }
});

test.each([
  [() => histogram(cars, { x: "mgp" }), /Did you mean "mpg"/],
  [() => histogram(cars, { x: "mpg", widht: 400 }), /Did you mean "width"/],
  [() => scatterPlot(cars, { x: "mpg" }), /needs the "y" option/],
  [() => scatterPlot(cars, { x: "mpg", y: "name", fit: true }), /numbers only/],
  [() => boxPlot(cars, { x: "name" }), /holds categories/],
  [() => linePlot(cars, { x: "year", y: ["mpg", "weight"], group: "origin" }), /Give one "y"/],
  [() => plot(Promise.resolve()), /awaited/],
  [() => plot(undefined), /a fitted model, a result or a table/],
])("mistake %# is named", (mistake, message) => {
  expect(mistake).toThrow(expect.objectContaining({ name: "FoldwiseError", message: expect.stringMatching(message) }));
});
