import type { Point } from "./marks.ts";
import type { Area } from "./render.ts";
import { GREY } from "./style.ts";
import { tag, textAt } from "./svg.ts";
import { textWidth } from "./text.ts";

/** Text for a point, which is given in pixels. */
export interface Callout {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  /** Where a straight line to the point starts, which no label should lie on. */
  readonly from?: Point;
}

const SPACING = 13;
const REACH = 10;

/** Moves sorted heights apart. A crowd is centred on where its members want to be. */
function spread(wanted: readonly number[], top: number, bottom: number): number[] {
  const crowds: { start: number; size: number }[] = [];
  for (const height of wanted) {
    let crowd = { start: height, size: 1 };
    for (let last = crowds.at(-1); last && last.start + last.size * SPACING > crowd.start; last = crowds.at(-1)) {
      crowds.pop();
      const size = last.size + crowd.size;
      const start = (last.start * last.size + (crowd.start - last.size * SPACING) * crowd.size) / size;
      crowd = { start: Math.max(top, Math.min(start, bottom - (size - 1) * SPACING)), size };
    }
    crowds.push(crowd);
  }
  return crowds.flatMap(({ start, size }) => Array.from({ length: size }, (_, index) => start + index * SPACING));
}

/** How far out a callout's line gets within a line of text at this height. */
function reachAt({ x, y, from }: Callout, height: number, side: number): number {
  if (!from || height + SPACING / 2 < Math.min(y, from[1]) || height - SPACING / 2 > Math.max(y, from[1]))
    return -Infinity;
  const share = Math.min(1, (Math.abs(height - from[1]) + SPACING / 2) / Math.abs(y - from[1]));
  return side * (from[0] + share * (x - from[0]));
}

/** Labels to one `side` of their points, each on a line of its own, and no farther out than `edge`. */
export function calloutMarkup(callouts: readonly Callout[], side: 1 | -1, edge: number, area: Area): string {
  const sorted = callouts.toSorted((a, b) => a.y - b.y);
  const heights = spread(
    sorted.map(({ y }) => y),
    area.top + 5,
    area.bottom - 7,
  );
  const labels = sorted.map(({ text, x, y }, index) => {
    const width = textWidth(text, 11);
    const obstacles = sorted.map((other) => reachAt(other, heights[index], side)).sort((a, b) => a - b);
    const clear = obstacles.reduce(
      (at, obstacle) => (obstacle > at && obstacle < at + width + 3 * REACH ? obstacle : at),
      side * x,
    );
    const start = side * Math.min(clear + REACH, side * edge - width);
    const leader = tag("path", {
      d: `M${x},${y}L${start - 2 * side},${heights[index]}`,
      stroke: GREY,
      "stroke-width": 0.6,
    });
    return leader + textAt(text, start, heights[index], { "text-anchor": side > 0 ? "start" : "end", "font-size": 11 });
  });
  return labels.join("");
}
