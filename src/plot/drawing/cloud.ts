import type * as Plot from "@observablehq/plot";
import { formatCount } from "../../common/index.ts";
import { fastRandom } from "../../math/index.ts";
import type { Key } from "./legend.ts";
import { dots, type Point, seriesKeys } from "./marks.ts";
import { type Area, drawn } from "./render.ts";
import { type Style, styleAt } from "./style.ts";
import { tag } from "./svg.ts";

/** Rows as points. Those with a missing coordinate or group are skipped. */
export interface Cloud {
  readonly xs: ArrayLike<number>;
  readonly ys: ArrayLike<number>;
  /** Each row's position among the styles. */
  readonly groups?: ArrayLike<number>;
  readonly styleOf?: (group: number) => Style;
}

const MOST_POINTS = 2500;
const CELL = 4;
const SHADES = 6;

interface Cells {
  readonly across: number;
  readonly counts: Int32Array;
  /** The group of one of each cell's rows, drawn at random, so that mixed regions look mixed. */
  readonly owners: Int32Array;
}

function countCells({ xs, ys, groups }: Cloud, area: Area): Cells {
  const [across, down] = [area.right - area.left, area.bottom - area.top].map((size) => Math.floor(size / CELL) + 1);
  const [counts, owners] = [new Int32Array(across * down), new Int32Array(across * down)];
  // The axes are linear, so two calls to each scale place all rows. The step is large enough to survive rounding.
  const slopeOf = (scale: Area["x"], at: number): number => (scale(at + (at || 1)) - scale(at)) / (at || 1) / CELL;
  const first = Array.prototype.findIndex.call(xs, (x: number, row) => Number.isFinite(x + ys[row]));
  const [x0, y0] = [xs[first], ys[first]];
  const [column0, row0] = [(area.x(x0) - area.left) / CELL, (area.y(y0) - area.top) / CELL];
  const [xSlope, ySlope] = [slopeOf(area.x, x0), slopeOf(area.y, y0)];
  const random = fastRandom(1);
  for (let row = 0; row < xs.length; row++) {
    const cell = Math.floor(column0 + (xs[row] - x0) * xSlope) + across * Math.floor(row0 + (ys[row] - y0) * ySlope);
    if (!(cell >= 0 && cell < counts.length) || (groups && !(groups[row] >= 0))) continue;
    counts[cell]++;
    if (groups && random.uniform() * counts[cell] < 1) owners[cell] = groups[row];
  }
  return { across, counts, owners };
}

/** One dot for each cell that has rows, darker where it has more. No outlier is lost, as it would be from a sample. */
function shadedCells(cloud: Cloud, area: Area): string {
  const { across, counts, owners } = countCells(cloud, area);
  const most = counts.reduce((largest, count) => Math.max(largest, count), 2);
  const paths = new Map<number, string>();
  for (const [cell, count] of counts.entries()) {
    if (count === 0) continue;
    const layer = owners[cell] * SHADES + Math.round((SHADES - 1) * Math.sqrt((count - 1) / (most - 1)));
    paths.set(layer, `${paths.get(layer) ?? ""}M${cell % across} ${Math.floor(cell / across)}h0`);
  }
  const layers = Array.from(paths, ([layer, d]) => {
    const { color } = (cloud.styleOf ?? styleAt)(Math.floor(layer / SHADES));
    return tag("path", { d, stroke: color, opacity: (25 + 15 * (layer % SHADES)) / 100 });
  });
  const transform = `translate(${area.left + CELL / 2},${area.top + CELL / 2}) scale(${CELL})`;
  return tag("g", { transform, "stroke-linecap": "round" }, layers.join(""));
}

export function cloudMarks(cloud: Cloud, more: Plot.DotOptions = {}): Plot.Markish {
  const { xs, ys, groups, styleOf = styleAt } = cloud;
  if (xs.length > MOST_POINTS) return drawn("cells", (area) => shadedCells(cloud, area));
  const members: Point[][] = [];
  for (let row = 0; row < xs.length; row++) {
    const group = groups?.[row] ?? 0;
    if (!(group >= 0 && Number.isFinite(xs[row]) && Number.isFinite(ys[row]))) continue;
    members[group] ??= [];
    members[group].push([xs[row], ys[row]]);
  }
  const look = xs.length > 600 ? { r: 2.2, fillOpacity: 0.5 } : { r: 2.8, fillOpacity: 0.7 };
  return members.flatMap((points, group) => [dots(points, styleOf(group), { ...look, ...more })]);
}

/** Cells are all round, so a large cloud's legend has no shapes. */
export function cloudKeys(labels: readonly string[] | undefined, rowCount: number): Key[] {
  const keys = seriesKeys(labels ?? [], "point");
  return rowCount > MOST_POINTS ? keys.map((key) => ({ ...key, outline: undefined })) : keys;
}

export function cloudNote(rowCount: number): string | false {
  return rowCount > MOST_POINTS && `${formatCount(rowCount)} rows, darker where there are more.`;
}
