import { joinRows, type Resamples } from "./resamples.ts";
import { membersOf } from "./units.ts";

/** The held-out rows of all resamples, end to end. Those of resample `r` run from `starts[r]` to `starts[r + 1]`. */
export interface HeldOutRows {
  readonly rows: Int32Array;
  readonly starts: Int32Array;
  /** The number of training rows of each resample. */
  readonly trainSizes: Int32Array;
}

export function heldOutRows(resamples: Resamples): HeldOutRows {
  const { rows } = resamples;
  if (resamples.kind === "spans") {
    const lists = resamples.spans.map(({ heldOut }) => rows.subarray(...heldOut));
    const trainSizes = Int32Array.from(resamples.spans, ({ train }) => train[1] - train[0]);
    return { rows: joinRows(lists), starts: startsOf(Int32Array.from(lists, (list) => list.length)), trainSizes };
  }
  const repeats = resamples.repeats.map((of) => membersOf({ of, count: resamples.foldCount }));
  const sizes = joinRows(repeats.map(({ starts }) => starts.subarray(1).map((end, fold) => end - starts[fold])));
  return {
    rows: joinRows(repeats.map(({ positions }) => positions.map((position) => rows[position]))),
    starts: startsOf(sizes),
    trainSizes: sizes.map((size) => rows.length - size),
  };
}

function startsOf(sizes: Int32Array): Int32Array {
  const starts = new Int32Array(sizes.length + 1);
  for (let index = 0; index < sizes.length; index++) starts[index + 1] = starts[index] + sizes[index];
  return starts;
}
