import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "tsdown";
import { afterAll, expect, test } from "vitest";
import { histogram } from "../../src/plot/index.ts";
import { gallery } from "../plot/gallery.ts";
import { hostile } from "../plot/reading.ts";
import { launchChromium } from "./workbench-support.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

/** Runs in the page: each text that leaves its picture or lies on another. */
function findFaults() {
  // A text's box includes the blank above and below its letters.
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2.5;
  return [...document.querySelectorAll("svg")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => ({
      text: text.textContent,
      box: text.getBoundingClientRect(),
    }));
    const faults = texts.flatMap(({ text, box }, index) => {
      const isInside =
        box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
      const covered = texts.slice(0, index).filter((other) => overlap(box, other.box));
      return [...(isInside ? [] : [`${text} is clipped`]), ...covered.map((other) => `${text} is on ${other.text}`)];
    });
    return faults.map((fault) => `${svg.parentElement.id}: ${fault}`);
  });
}

test.each([
  ["plain", (name) => name],
  ["long", (name) => `Mean WIDTH of the ${name}, as measured at the second visit (mm)`],
  ["hostile", hostile],
])("with %s names, no text overlaps or is clipped, and every picture is well-formed XML", async (_, rename) => {
  const pictures = (await gallery(rename)).flatMap(({ name, draw }) =>
    [undefined, 420, 280].map((width) => ({ id: `${name}-${width}`, markup: String(draw({ width })) })),
  );
  const page = await browser.newPage();
  await page.setContent(pictures.map(({ id, markup }) => `<div id="${id}">${markup}</div>`).join(""));
  expect(await page.locator("div > svg").count()).toBe(pictures.length);
  expect(await page.locator("script").count()).toBe(0);
  expect(await page.evaluate(findFaults)).toEqual([]);
  const findMalformed = (all) =>
    all.filter(({ markup }) => new DOMParser().parseFromString(markup, "image/svg+xml").querySelector("parsererror"));
  expect(await page.evaluate(findMalformed, pictures)).toEqual([]);
});

test("a picture is an element in a page, and has Node's markup there and in a worker", async () => {
  const outDir = await mkdtemp(join(tmpdir(), "foldwise-plots-"));
  const deps = { alwaysBundle: () => true, onlyBundle: false };
  const outputOptions = { name: "plots", entryFileNames: "plots.js" };
  await build({
    config: false,
    entry: "src/plot/index.ts",
    platform: "browser",
    format: "iife",
    dts: false,
    logLevel: "error",
    outDir,
    deps,
    outputOptions,
  });
  const library = await readFile(join(outDir, "plots.js"), "utf8");
  await rm(outDir, { recursive: true });
  const rows = [1, 2, 2, 5].map((value) => ({ "</svg>": value }));
  const call = `plots.histogram(${JSON.stringify(rows)}, { x: "</svg>" })`;
  // On a coarser screen, Observable Plot shifts lines by half a pixel to keep them sharp.
  const page = await browser.newPage({ deviceScaleFactor: 2 });
  await page.addScriptTag({ content: `${library}\nwindow.picture = ${call};` });
  const found = await page.evaluate(async (source) => {
    document.body.append(window.picture);
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    const { data, message } = await new Promise((resolve) =>
      Object.assign(worker, { onmessage: resolve, onerror: resolve }),
    );
    return {
      isElement: window.picture instanceof SVGSVGElement,
      inPage: String(window.picture),
      inWorker: data ?? message,
    };
  }, `${library}\npostMessage(String(${call}));`);
  const markup = String(histogram(rows, { x: "</svg>" }));
  expect(found).toEqual({ isElement: true, inPage: markup, inWorker: markup });
});
