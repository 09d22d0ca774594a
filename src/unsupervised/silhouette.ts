import { checkOptions, FoldwiseError, wholeNumber } from "../common/index.ts";
import { drawDistinct, fastRandom } from "../math/index.ts";
import { byTableRow, type Measurements } from "./measurements.ts";
import { type Points, pickPoints } from "./points.ts";
import { Distances } from "./space.ts";

/** How much nearer rows lie to their own cluster than to the next, from −1 to 1 (Rousseeuw, 1987). */
export interface Silhouette {
  readonly kind: "silhouette";
  readonly mean: number;
  /** For each row of the data. `null` for one that was incomplete or not in the sample. */
  readonly widths: readonly (number | null)[];
  /** Each row's cluster. `null` for an incomplete row. */
  readonly clusters: readonly (number | null)[];
  /** How many rows were measured. */
  readonly rowCount: number;
}

/** The options of a clustering's `silhouette`. */
export interface SilhouetteOptions {
  /** The work is quadratic, so with more rows than this a random sample of them is measured. Default 5,000. */
  readonly sampleSize?: number;
}

const DEFAULT_SAMPLE = 5000;

/** The points must be sorted by cluster, and `ends` has where each cluster stops. A point on its own has width 0. */
function widthsOf(points: Points, ends: readonly number[]): Float64Array {
  const distances = new Distances(points);
  return new Float64Array(points.count).map((_, point) => {
    const found = distances.from(point);
    let [own, next, start] = [Number.NaN, Infinity, 0];
    for (const end of ends) {
      let sum = 0;
      for (let other = start; other < end; other++) sum += found[other];
      if (point >= start && point < end) own = sum / (end - start - 1);
      else next = Math.min(next, sum / (end - start));
      start = end;
    }
    return (next - own) / Math.max(own, next) || 0;
  });
}

/** A clustering of the complete rows of a table. */
export interface Clustered extends Pick<Measurements, "rows" | "rowCount"> {
  readonly points: Points;
  readonly clusters: Int32Array;
  readonly seed: number;
}

export function silhouetteOf(
  { points, clusters, rows, rowCount, seed }: Clustered,
  options?: SilhouetteOptions,
): Silhouette {
  const { sampleSize = DEFAULT_SAMPLE } = checkOptions<SilhouetteOptions>(
    "silhouette",
    { sampleSize: wholeNumber(2) },
    options,
  );
  if (clusters.every((cluster) => cluster === clusters[0])) {
    throw new FoldwiseError("too-little-data", "A silhouette needs at least two clusters.");
  }
  const sample = drawDistinct(fastRandom(seed), points.count, Math.min(sampleSize, points.count));
  sample.sort((first, second) => clusters[first] - clusters[second] || first - second);
  const ends = [...sample.keys()].filter((at) => clusters[sample[at]] !== clusters[sample[at + 1]]).map((at) => at + 1);
  const widths = widthsOf(pickPoints(points, sample), ends);
  return {
    kind: "silhouette",
    mean: widths.reduce((sum, width) => sum + width) / widths.length,
    widths: byTableRow({ rows: sample.map((point) => rows[point]), rowCount }, widths),
    clusters: byTableRow({ rows, rowCount }, clusters),
    rowCount: sample.length,
  };
}
