// What a run of k-means keeps in memory. Positions count doubles.
import { addPoint, squaredGap } from "./rows";

export let width: usize = 0;
export let k: usize = 0;
export let groupSize: usize = 0;
/** Even, so the last group may be empty. */
export let groups: usize = 0;
// The positions of the parts that `CenterSpace` describes.
export let centers: usize = 0;
export let sums: usize = 0;
export let sizes: usize = 0;
export let clusters: usize = 0;
export let choices: usize = 0;
export let margins: usize = 0;
export let uppers: usize = 0;
export let lowers: usize = 0;
export let travels: usize = 0;
export let groupTravels: usize = 0;
export let list: usize = 0;
export let panels: usize = 0;
export let squares: usize = 0;
/** How many points are made into panels at a time. */
export let block: usize = 0;

export function setShape(axes: usize, centerCount: usize, centersInGroup: usize, groupCount: usize): void {
  width = axes;
  k = centerCount;
  groupSize = centersInGroup;
  groups = groupCount;
}

export function placeClusters(
  centersAt: usize,
  sumsAt: usize,
  sizesAt: usize,
  clustersAt: usize,
  choicesAt: usize,
): void {
  centers = centersAt;
  sums = sumsAt;
  sizes = sizesAt;
  clusters = clustersAt;
  choices = choicesAt;
}

export function placeBounds(
  marginsAt: usize,
  uppersAt: usize,
  lowersAt: usize,
  travelsAt: usize,
  groupTravelsAt: usize,
): void {
  margins = marginsAt;
  uppers = uppersAt;
  lowers = lowersAt;
  travels = travelsAt;
  groupTravels = groupTravelsAt;
}

export function placeScratch(listAt: usize, panelsAt: usize, squaresAt: usize, blockPoints: usize): void {
  list = listAt;
  panels = panelsAt;
  squares = squaresAt;
  block = blockPoints;
}

export function at(position: usize): f64 {
  return load<f64>(position << 3);
}

export function put(position: usize, value: f64): void {
  store<f64>(position << 3, value);
}

export function integerAt(part: usize, index: usize): usize {
  return load<u32>((part << 3) + (index << 2));
}

export function putInteger(part: usize, index: usize, value: usize): void {
  store<u32>((part << 3) + (index << 2), <u32>value);
}

export function lesser(first: f64, second: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(first), f64x2.splat(second)), 0);
}

export function squareTo(point: usize, center: usize): f64 {
  return inline.always(squaredGap(point * width, centers + center * width, width));
}

/** Moves a point to a cluster, and returns 1 if that is a change. Cluster k holds the points not yet assigned. */
export function movePoint(point: usize, to: usize): i32 {
  const from = integerAt(clusters, point);
  if (from === to) return 0;
  putInteger(clusters, point, to);
  addPoint(point * width, width, 1, sums + to * width);
  putInteger(sizes, to, integerAt(sizes, to) + 1);
  if (from === k) return 1;
  addPoint(point * width, width, -1, sums + from * width);
  putInteger(sizes, from, integerAt(sizes, from) - 1);
  return 1;
}

/** Moves the points to the clusters chosen for them, in order, and returns how many changed. */
export function followChoices(count: usize): i32 {
  let moved = 0;
  const chosen = choices << 3;
  const present = clusters << 3;
  // Four at a time: both parts end in padding that stays zero.
  for (let first: usize = 0; first < count; first += 4) {
    let changed = i32x4.bitmask(i32x4.ne(v128.load(chosen + (first << 2)), v128.load(present + (first << 2))));
    for (; changed !== 0; changed &= changed - 1) {
      const point = first + <usize>ctz(changed);
      moved += movePoint(point, integerAt(choices, point));
    }
  }
  return moved;
}

/** Adds each point to its cluster's sums. */
export function sumClusters(count: usize): void {
  for (let point: usize = 0; point < count; point++) {
    addPoint(point * width, width, 1, sums + integerAt(clusters, point) * width);
  }
}

/** Adds each point's squared distance from its centre to its cluster's entry of `out`. */
export function sumSquaresWithin(count: usize, out: usize): void {
  for (let point: usize = 0; point < count; point++) {
    const cluster = integerAt(clusters, point);
    put(out + cluster, at(out + cluster) + inline.always(squareTo(point, cluster)));
  }
}
