import { type Polynomial, type Recurrence, SPLINE_ORDER, type Spline } from "../../formula/index.ts";
import {
  type Branch,
  type Code,
  call,
  choice,
  constant,
  missing,
  operation,
  polynomial,
  product,
  type Reference,
} from "../code.ts";
import type { Definitions } from "../program.ts";

function orthogonalPowers(definitions: Definitions, value: Reference, { centers, norms }: Recurrence): Code[] {
  let previous: Code | undefined;
  let current = constant(1 / norms[0]);
  return centers.map((center, order) => {
    const raised = operation(operation(value, "-", center), "*", current);
    const lowered = order < 2 ? order * norms[order] * (1 / norms[0]) : operation(norms[order], "*", previous as Code);
    const next = operation(operation(raised, "-", lowered), "/", norms[order + 1]);
    [previous, current] = [current, definitions.define(`${value.name} degree ${order + 1}`, next)];
    return current;
  });
}

function rawPowers(value: Reference, degree: number): Code[] {
  const low = [value, operation(value, "*", value)];
  return Array.from({ length: degree }, (_, index) => low[index] ?? call("power", value, index + 1));
}

export function polynomialFeatures(
  definitions: Definitions,
  basis: Polynomial,
  operands: readonly Reference[],
): Code[] {
  const byDegree = operands.map((value, operand) =>
    basis.recurrences.length > 0
      ? orthogonalPowers(definitions, value, basis.recurrences[operand])
      : rawPowers(value, basis.degree),
  );
  return basis.powers.map((powers) => product(powers.flatMap((power, operand) => byDegree[operand][power - 1] ?? [])));
}

export function splineFeatures({ knots, coefficients }: Spline, value: Reference): Code[] {
  return coefficients.map((cubics) => {
    const piece = (index: number): Code =>
      polynomial(
        [...cubics.subarray(index * SPLINE_ORDER, (index + 1) * SPLINE_ORDER)],
        operation(value, "-", knots[Math.max(0, index - 1)]),
      );
    const below = knots.map((knot, index): Branch => [operation(value, "<", knot), piece(index)]);
    return choice([[missing(value), Number.NaN], ...below], piece(knots.length));
  });
}
