import { allRows, FoldwiseError } from "../common/index.ts";
import { distancesKernel, instantiate, kernelMemory, teamDistancesKernel } from "../kernels/index.ts";
import type { PlannedPoints, Points } from "./points.ts";

/** The routines of the distances kernel, on positions in `values`. */
interface Routines {
  gatherPanels(points: number, width: number, list: number, count: number, panels: number): void;
  squaredDistances(origin: number, panels: number, width: number, count: number, out: number): void;
  takeRoots(values: number, count: number): void;
  lowerTo(values: number, bounds: number, count: number): number;
  setShape(width: number, k: number, groupSize: number, groups: number): void;
  placeClusters(centers: number, sums: number, sizes: number, clusters: number, choices: number): void;
  placeBounds(margins: number, uppers: number, lowers: number, travels: number, groupTravels: number): void;
  placeScratch(list: number, panels: number, squares: number, block: number): void;
  movePoint(point: number, to: number): number;
  assignAfresh(first: number, end: number): void;
  assignDoubtful(first: number, end: number, losses: number): void;
  followChoices(count: number): number;
  sumClusters(count: number): void;
  sumSquaresWithin(count: number, out: number): void;
}

/** Kernel memory with a copy of some points at position 0, and after them the named parts. */
export interface Space<Part extends string> extends Routines, Points {
  readonly at: Readonly<Record<Part, number>>;
  /** The same memory. Position `at` of `values` is position `2 * at` here. */
  readonly integers: Int32Array;
}

const PANEL = 8;
/** Just under WebAssembly's 4 GB. */
const MOST_DOUBLES = 2 ** 29 - 2 ** 13;

/** Rounded up to whole panels. */
export function padded(count: number): number {
  return Math.ceil(count / PANEL) * PANEL;
}

/** What a thread needs to open a space. */
export interface Site<Part extends string> {
  readonly count: number;
  readonly width: number;
  readonly at: Readonly<Record<Part, number>>;
  readonly memory: WebAssembly.Memory;
  readonly isShared: boolean;
}

/** Points without `values` are left for the caller to write. */
export function createSite<Part extends string>(
  { count, width, values }: PlannedPoints,
  sizes: Record<Part, number>,
  isShared = false,
): Site<Part> {
  const at = { ...sizes };
  let end = padded(count * width);
  for (const part of Object.keys(sizes) as Part[]) {
    at[part] = end;
    end += padded(sizes[part]);
  }
  if (end > MOST_DOUBLES) {
    throw new FoldwiseError(
      "limit-exceeded",
      "Clustering this would take more than 4 GB. Use fewer rows, columns or clusters.",
    );
  }
  const memory = kernelMemory(isShared ? teamDistancesKernel : distancesKernel, end * Float64Array.BYTES_PER_ELEMENT);
  if (values) new Float64Array(memory.buffer).set(values);
  return { count, width, at, memory, isShared };
}

export function openSpace<Part extends string>({ count, width, at, memory, isShared }: Site<Part>): Space<Part> {
  return {
    ...instantiate<Routines>(isShared ? teamDistancesKernel : distancesKernel, memory),
    count,
    width,
    values: new Float64Array(memory.buffer),
    integers: new Int32Array(memory.buffer),
    at,
  };
}

/** Distances from any point to a set of targets, which starts as all the points in order. */
export class Distances {
  /** The point at each place. Removed ones leave unused places at the end. */
  readonly targets: Int32Array;
  private count: number;
  private readonly space: Space<"list" | "panels" | "out">;

  constructor(points: Points) {
    const { count, width } = points;
    this.space = openSpace(createSite(points, { list: count, panels: padded(count) * width, out: count }));
    const { at, integers, gatherPanels } = this.space;
    this.count = count;
    this.targets = integers.subarray(2 * at.list, 2 * at.list + count);
    this.targets.set(allRows(count));
    gatherPanels(0, width, at.list, count, at.panels);
  }

  /** By place, and valid until the next call. */
  squaredFrom(point: number): Float64Array {
    const { at, width, values, squaredDistances } = this.space;
    squaredDistances(point * width, at.panels, width, this.count, at.out);
    return values.subarray(at.out, at.out + this.count);
  }

  from(point: number): Float64Array {
    const distances = this.squaredFrom(point);
    this.space.takeRoots(this.space.at.out, this.count);
    return distances;
  }

  /** Removes the target at a place, which the last one then takes. */
  remove(place: number): void {
    const { at, width, values } = this.space;
    const last = this.targets[--this.count];
    const to = at.panels + (place - (place % PANEL)) * width + (place % PANEL);
    for (let axis = 0; axis < width; axis++) values[to + axis * PANEL] = values[last * width + axis];
    this.targets[place] = last;
  }
}
