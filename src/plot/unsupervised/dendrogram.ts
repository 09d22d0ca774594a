import * as Plot from "@observablehq/plot";
import { FoldwiseError, formatCount, wholeNumber } from "../../common/index.ts";
import type { Hierarchy } from "../../unsupervised/index.ts";
import { categoryAxis, sizeAxis } from "../drawing/axis.ts";
import { checkKind, draw, readOptions } from "../drawing/figure.ts";
import { GUIDE, guide, keyOf, type Point, seriesKeys } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { INK, styleAt } from "../drawing/style.ts";
import { perRowOption } from "./per-row.ts";

export interface DendrogramOptions extends PictureOptions {
  /** Colours this many clusters, and marks the cut. */
  readonly k?: number;
  /** A name for each row of the table. The picture widens to fit them. Default: its position. */
  readonly labels?: readonly unknown[];
}

/** The top of a hierarchy: its lowest nodes from left to right, and a bracket for each merge above them. */
interface Crown {
  readonly tips: number[];
  readonly brackets: { readonly node: number; readonly corners: Point[] }[];
}

const MOST_LEAVES = 200;

const MOST_COLORED = 14;
const TIP_WIDTH = 13;
const MARGINS = 110;

function crownOf({ rows, merges }: Hierarchy, tipCount: number): Crown {
  const crown: Crown = { tips: [], brackets: [] };
  const place = (node: number): Point => {
    const merge = merges[node - rows.length];
    if (node < 2 * rows.length - tipCount) return [crown.tips.push(node) - 1, 0];
    const [left, right] = [place(merge.left), place(merge.right)];
    crown.brackets.push({ node, corners: [left, [left[0], merge.height], [right[0], merge.height], right] });
    return [(left[0] + right[0]) / 2, merge.height];
  };
  place(rows.length + merges.length - 1);
  return crown;
}

/** The colour of each node: its cluster's below the cut into `k`, and the text's above it. */
function colorer(result: Hierarchy, k: number | undefined): (node: number) => string {
  if (k === undefined) return () => INK;
  const { rows, merges } = result;
  const clusters = result.cut({ k });
  const clusterOf = rows.map((row) => clusters[row] as number);
  for (const { left } of merges.slice(0, rows.length - k)) clusterOf.push(clusterOf[left]);
  return (node) => (node < clusterOf.length ? styleAt(clusterOf[node]).color : INK);
}

function bracketMarks(result: Hierarchy, brackets: Crown["brackets"], k: number | undefined): Plot.Markish[] {
  const colorOf = colorer(result, k);
  const corners = brackets.flatMap(({ node, corners }) =>
    corners.map(([x, y]) => ({ x, y, node, color: colorOf(node) })),
  );
  const lines = Plot.line(corners, { x: "x", y: "y", z: "node", stroke: "color", strokeWidth: 1.2 });
  if (k === undefined) return [lines];
  const [below, above] = [-k, 1 - k].map((fromTop) => result.merges.at(fromTop)?.height ?? 0);
  return [lines, guide("y", (below + above) / 2)];
}

/** The merges of a hierarchical clustering. Past 200 rows, only as many clusters as fit are drawn. */
export function dendrogramPlot(result: Hierarchy, given?: DendrogramOptions): Picture {
  checkKind("dendrogramPlot", result, "hierarchy", "hierarchical");
  const { rows, merges, linkage } = result;
  const own = { k: wholeNumber(2, Math.min(MOST_COLORED, rows.length)), labels: perRowOption() };
  const { k, labels, ...options } = readOptions("dendrogramPlot", given, own);
  if (labels && labels.length <= rows[rows.length - 1]) {
    throw new FoldwiseError(
      "bad-option",
      `"labels" must have a name for each row of the table, and has only ${labels.length}.`,
    );
  }
  const isFolded = rows.length > MOST_LEAVES;
  const fitting = Math.floor(((options.width ?? 640) - MARGINS) / TIP_WIDTH);
  const { tips, brackets } = crownOf(result, isFolded ? Math.min(Math.max(fitting, k ?? 0), MOST_LEAVES) : rows.length);
  const names = tips.map((node) =>
    isFolded ? formatCount(merges[node - rows.length]?.size ?? 1) : String(labels?.[rows[node]] ?? rows[node]),
  );
  const width = Math.max(options.width ?? 640, labels ? MARGINS + TIP_WIDTH * tips.length : 0);
  const x = categoryAxis(isFolded ? "Rows in each cluster" : "Rows", names);
  const marks = bracketMarks(result, brackets, k);
  const y = sizeAxis(`Height (${linkage === "ward" ? "Ward" : linkage} linkage)`, [merges.at(-1)?.height ?? 0]);
  const hasRoom = MARGINS + TIP_WIDTH * tips.length <= width;
  const panels = [{ x: hasRoom ? x : { label: "Rows", domain: x.domain, ticks: [] }, y, marks, hasGrid: false }];
  const keys =
    k === undefined
      ? []
      : [
          ...seriesKeys(
            Array.from({ length: k }, (_, cluster) => String(cluster)),
            "area",
          ),
          keyOf("Cut", "line", GUIDE),
        ];
  const notes = [
    isFolded && `${formatCount(rows.length)} rows. The merges within the last ${tips.length} clusters are left out.`,
  ];
  return draw({ title: "Dendrogram", panels, keys, legendTitle: "Cluster", notes }, { ...options, width });
}
