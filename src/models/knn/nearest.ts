/** Squared distances within this factor of each other are tied: rounding alone can part them. */
export const TIED = 1 + 1e-9;

/** Past this many entries, a block move beats shifting them one by one. */
const LONG_SHIFT = 64;

/** The `wanted` nearest of the points offered so far, and all that tie with the last of them, in order of distance. */
export class Nearest {
  readonly wanted: number;
  /** Squared. */
  readonly distances: Float64Array;
  readonly points: Int32Array;
  size = 0;
  /** No point beyond this squared distance is of use. */
  bound = Infinity;

  constructor(wanted: number, pointCount: number) {
    this.wanted = Math.min(wanted, pointCount);
    this.distances = new Float64Array(pointCount);
    this.points = new Int32Array(pointCount);
  }

  clear(): void {
    this.size = 0;
    this.bound = Infinity;
  }

  /** Takes a point that lies within `bound`. */
  add(point: number, distance: number): void {
    const { distances, points, wanted } = this;
    let size = this.size + 1;
    let place = this.size;
    if (place > LONG_SHIFT && this.follows(place - LONG_SHIFT, point, distance)) place = this.openGap(point, distance);
    for (; place > 0 && this.follows(place - 1, point, distance); place--) {
      distances[place] = distances[place - 1];
      points[place] = points[place - 1];
    }
    distances[place] = distance;
    points[place] = point;
    if (size >= wanted) {
      const bound = distances[wanted - 1] * TIED;
      while (distances[size - 1] > bound) size--;
      this.bound = bound;
    }
    this.size = size;
  }

  /** Equal distances are ordered by point, so that votes add up in one order however the points were found. */
  private follows(place: number, point: number, distance: number): boolean {
    return this.distances[place] > distance || (this.distances[place] === distance && this.points[place] > point);
  }

  private openGap(point: number, distance: number): number {
    let low = 0;
    for (let high = this.size; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.follows(middle, point, distance)) high = middle;
      else low = middle + 1;
    }
    this.distances.copyWithin(low + 1, low, this.size);
    this.points.copyWithin(low + 1, low, this.size);
    return low;
  }
}
