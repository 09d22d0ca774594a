import { allRows } from "../../../common/index.ts";
import { cholesky, type Matrix, outerSquare, solveUpper, transpose } from "../../../math/index.ts";
import type { Loss } from "../loss/loss.ts";
import { RowLoss } from "../loss/row-loss.ts";
import type { Point } from "./point.ts";
import type { Solution } from "./solver.ts";

const LEAST_COLUMNS = 200;
const MOST_ROWS = 2000;
/** Centring makes XXᵀ singular, so this share of its trace goes on its diagonal. */
const JITTER = 1e-15;

/**
 * Ridge coefficients lie in the span of the rows. So with XXᵀ = RᵀR, the fit θ on the n columns of Rᵀ gives the fit
 * XᵀR⁻¹θ on the p columns of X (Hastie and Tibshirani, 2004). That proposal is then checked like any other.
 */
export class Guide {
  /** To be solved without standardising. */
  readonly reduced: Loss;
  private readonly loss: RowLoss;
  private readonly triangle: Matrix;

  private constructor(loss: RowLoss, triangle: Matrix) {
    this.loss = loss;
    this.triangle = triangle;
    const { rows } = triangle;
    this.reduced = new RowLoss({ ...loss.sample, source: transpose(triangle), rows: allRows(rows), width: rows });
  }

  /** There is none unless the columns far outnumber the rows. */
  static of(loss: Loss, penalties: Float64Array): Guide | undefined {
    if (!(loss instanceof RowLoss)) return undefined;
    const { width } = loss.sample;
    const rows = loss.sample.rows.length;
    if (width < Math.max(LEAST_COLUMNS, 1.5 * rows) || rows > MOST_ROWS) return undefined;
    const values = new Float64Array(rows * width);
    for (let j = 0; j < width; j++) {
      const column = loss.columns.vector(loss.columns.position(j));
      if (penalties[j] > 0) for (let i = 0; i < rows; i++) values[j * rows + i] = column[i] / penalties[j];
    }
    const square = outerSquare({ rows, columns: width, values });
    let trace = 0;
    for (let i = 0; i < rows; i++) trace += square.values[i * (rows + 1)];
    for (let i = 0; i < rows; i++) square.values[i * (rows + 1)] += JITTER * trace;
    const triangle = cholesky(square);
    return triangle && new Guide(loss, triangle);
  }

  /** Writes the coefficients of `variables` that a solution of the reduced loss stands for. */
  propose(
    { intercepts, places, slopes }: Solution,
    variables: readonly number[],
    { coefficients, penalties, step }: Point,
  ): void {
    const { columns, response, outputs, sample } = this.loss;
    const { rows } = this.triangle;
    const reduced = new Float64Array(outputs * rows);
    for (let index = 0; index < places.length; index++) reduced[places[index]] = slopes[index] / response.unit;
    for (let k = 0; k < outputs; k++) {
      columns.vector(columns.at.scratch).set(solveUpper(this.triangle, reduced.subarray(k * rows, (k + 1) * rows)));
      columns.dots(variables, k, columns.at.scratch, step);
    }
    for (let index = 0; index < variables.length; index++) {
      const variable = variables[index];
      const penalty = penalties[variable];
      coefficients[variable] =
        penalty > 0 ? step[index] / (penalty * penalty) : intercepts[Math.floor(variable / (sample.width + 1))];
    }
  }
}
