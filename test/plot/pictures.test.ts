import { describe, expect, test } from "vitest";
import { gallery } from "./gallery.ts";
import { find, hostile, parse, textsOf } from "./reading.ts";

const SHAPES = ["svg", "title", "g", "text", "path", "rect", "line", "circle"];

describe.each([
  ["plain names", await gallery()],
  ["hostile names", await gallery(hostile)],
])("with %s", (_, pictures) => {
  test.each(pictures)("$name is one self-contained, labelled SVG", ({ draw }) => {
    const picture = draw();
    const markup = String(picture);
    expect(markup.match(/<\/?svg/g)).toEqual(["<svg", "</svg"]);
    expect(SHAPES).toEqual(expect.arrayContaining([...new Set(markup.match(/(?<=<)\w+/g))]));
    expect(markup).not.toMatch(/NaN|undefined|Infinity|\[object| id=|href=|url\(|&(?!amp;|lt;|gt;|quot;)/);
    expect(parse(picture).getAttribute("role")).toBe("img");
    expect(parse(picture).firstElementChild.localName).toBe("title");
    expect(find(picture, '[aria-label="labels"] text, [aria-label="node"] text').length).toBeGreaterThan(0);
    expect(String(draw())).toBe(markup);
  });
});

test("markup in names, labels and titles stays text", async () => {
  const { draw } = (await gallery(hostile)).find(({ name }) => name === "scatter");
  const picture = draw({ title: "</title><script>alert(1)</script>\u0000" });
  expect(textsOf(picture)).toEqual(expect.arrayContaining([hostile("bill_len"), hostile("Gentoo"), "constructor"]));
  expect(find(picture, "title")[0].textContent).toBe("</title><script>alert(1)</script> ");
  expect(find(picture, "script")).toEqual([]);
});
