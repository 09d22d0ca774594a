import { type Arena, padded, releaseArena, takeArena } from "../arena.ts";
import type { Loss } from "../loss/loss.ts";

/** A variable that keeps no more than this share of its curvature, given the others, depends on them. */
const DEPENDENT = 1e-11;
/** Where probabilities reach 0 or 1, there is no curvature left to take a share of. */
const LEAST_CURVATURE = 1e-12;

/** The Cholesky factor of the curvature of some variables, which come and go at the cost of the square of their number. */
export class Factor {
  readonly capacity: number;
  /** In the factor's order. */
  readonly variables: number[] = [];
  readonly holds: Uint8Array;
  /** One entry for each of `variables`, for `solve` to work on. */
  readonly vector: Float64Array;
  private readonly loss: Loss;
  private readonly arena: Arena;
  private readonly at: Record<"vector" | "lower", number>;
  private readonly stride: number;

  constructor(loss: Loss, variableCount: number, capacity: number) {
    this.loss = loss;
    this.capacity = capacity;
    this.holds = new Uint8Array(variableCount);
    this.stride = padded(capacity) | 8;
    [this.arena, this.at] = takeArena({ vector: capacity, lower: capacity * this.stride });
    this.vector = this.arena.values.subarray(this.at.vector, this.at.vector + capacity);
  }

  clear(): void {
    for (const variable of this.variables) this.holds[variable] = 0;
    this.variables.length = 0;
  }

  /** Adds a variable, with `ridge` on its diagonal. One that depends on the others is refused unless `insist`. */
  add(variable: number, ridge: number, insist: boolean): boolean {
    const { arena, at, stride, vector, variables } = this;
    const size = variables.length;
    if (size === this.capacity) return false;
    variables.push(variable);
    this.loss.curvature(variable, variables, vector);
    arena.solveLower(at.lower, stride, size, at.vector);
    const diagonal = vector[size] + ridge;
    const remainder = diagonal - arena.dot(at.vector, at.vector, size);
    const least = DEPENDENT * Math.max(diagonal, LEAST_CURVATURE);
    if (!(remainder > least || insist)) {
      variables.pop();
      return false;
    }
    vector[size] = Math.sqrt(Math.max(remainder, least));
    for (let j = 0; j <= size; j++) arena.values[at.lower + j * stride + size] = vector[j];
    this.holds[variable] = 1;
    return true;
  }

  /** Drops the variable at `index`. Givens rotations fold its column into the later ones, which then close the gap. */
  remove(index: number): void {
    const { at, stride, variables } = this;
    const { values, rotate } = this.arena;
    const size = variables.length;
    const dropped = at.lower + index * stride;
    for (let j = index + 1; j < size; j++) {
      const diagonal = at.lower + j * stride + j;
      const length = Math.sqrt(values[diagonal] ** 2 + values[dropped + j] ** 2);
      rotate(diagonal, dropped + j, values[diagonal] / length, -values[dropped + j] / length, size - j);
    }
    for (let j = 0; j < size - 1; j++) {
      const to = at.lower + j * stride + Math.max(j, index);
      const from = j < index ? to + 1 : to + stride + 1;
      values.copyWithin(to, from, from + size - 1 - Math.max(j, index));
    }
    this.holds[variables[index]] = 0;
    variables.splice(index, 1);
  }

  /** Divides `vector` by the curvature. */
  solve(): void {
    const { arena, at, stride } = this;
    arena.solveLower(at.lower, stride, this.variables.length, at.vector);
    arena.solveLowerTransposed(at.lower, stride, this.variables.length, at.vector);
  }

  release(): void {
    releaseArena(this.arena);
  }
}
