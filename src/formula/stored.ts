import * as v from "valibot";
import { type StoredSchema, storedCount, storedLabel, storedNumber } from "../common/index.ts";
import type { ColumnSchema, ColumnType } from "../table/index.ts";
import { featuresByVariable } from "./design.ts";
import type { EncodedVariable, Encoding } from "./encoding.ts";
import { type Expression, type Instruction, plainColumn } from "./expression.ts";
import type { Feature, Layout } from "./frame.ts";
import { BINARY, type BinaryName, isBinary, UNARY, type UnaryName } from "./functions.ts";
import { DEEPEST_NESTING, HIGHEST_DEGREE } from "./limits.ts";
import { SPLINE_ORDER } from "./spline.ts";

/** Each level of nesting can leave one operand waiting for each precedence. */
const DEEPEST_STACK = 10 * DEEPEST_NESTING;

export function finiteNumberSchema(): StoredSchema<number> {
  return v.pipe(v.number(), v.finite());
}

export function columnTypeSchema(): StoredSchema<ColumnType> {
  return v.picklist(["number", "boolean", "date", "category"]);
}

export function areDistinct(items: readonly unknown[]): boolean {
  return new Set(items).size === items.length;
}

function leavesOneValue(expression: Expression): boolean {
  let depth = 0;
  for (const { op } of expression) {
    if (op === "column" || op === "constant" || op === "matches") depth++;
    else if (isBinary(op)) depth--;
    if (depth < 1 || depth > DEEPEST_STACK) return false;
  }
  return depth === 1;
}

export function expressionSchema(): StoredSchema<Expression> {
  const operations = [...Object.keys(UNARY), ...Object.keys(BINARY)] as (UnaryName | BinaryName)[];
  const instruction = v.variant("op", [
    v.object({ op: v.literal("column"), name: v.string() }),
    v.object({ op: v.literal("constant"), value: storedNumber() }),
    v.object({ op: v.literal("matches"), name: v.string(), text: v.string(), isExact: v.boolean() }),
    v.object({ op: v.literal("scale"), center: storedNumber(), scale: storedNumber() }),
    v.object({ op: v.picklist(operations) }),
  ]);
  return v.pipe(
    v.array(instruction),
    v.check((expression: Instruction[]) => leavesOneValue(expression), "a whole expression"),
  );
}

function isSoundLayout(layout: Layout): boolean {
  const { features, terms } = layout;
  const variables = featuresByVariable(layout);
  const isBasis = (own: number[]): boolean => own.every((position) => features[position].kind === "numeric");
  const hasShares = (feature: Feature): boolean =>
    feature.kind === "numeric" ||
    (feature.shares.length === feature.levels.length && feature.shares.every(Number.isFinite));
  return (
    features.every(hasShares) &&
    [...variables.values()].every((own) => own.length === 1 || isBasis(own)) &&
    terms.every((term) => areDistinct(term.variables) && term.variables.every((name) => variables.has(name)))
  );
}

export function layoutSchema(): StoredSchema<Layout> {
  const names = { name: v.string(), variable: v.string(), sources: v.array(v.string()) };
  const feature = v.variant("kind", [
    v.object({ kind: v.literal("numeric"), ...names, isDate: v.boolean() }),
    v.object({
      kind: v.literal("categorical"),
      ...names,
      levels: v.array(storedLabel()),
      shares: v.instance(Float64Array),
    }),
  ]);
  const term = v.object({
    label: v.string(),
    variables: v.pipe(v.array(v.string()), v.nonEmpty(), v.maxLength(HIGHEST_DEGREE)),
  });
  const layout = v.object({
    features: v.array(feature),
    terms: v.array(term),
    intercept: v.boolean(),
    hasOffset: v.boolean(),
  });
  return v.pipe(layout as StoredSchema<Layout>, v.check(isSoundLayout, "terms that agree with their features"));
}

function codingSchema(): StoredSchema<EncodedVariable["coding"]> {
  const numbers = v.array(storedNumber());
  return v.variant("kind", [
    v.object({ kind: v.literal("number") }),
    v.object({ kind: v.literal("levels"), type: columnTypeSchema(), levels: v.array(storedLabel()) }),
    v.object({
      kind: v.literal("polynomial"),
      degree: v.pipe(storedCount(), v.maxValue(HIGHEST_DEGREE)),
      powers: v.array(v.array(storedCount())),
      recurrences: v.array(v.object({ centers: numbers, norms: numbers })),
    }),
    v.object({
      kind: v.literal("spline"),
      knots: v.pipe(numbers, v.nonEmpty(), v.maxLength(HIGHEST_DEGREE + 1)),
      coefficients: v.array(v.instance(Float64Array)),
    }),
  ]);
}

function isSoundVariable({ operands, coding }: EncodedVariable): boolean {
  if (coding.kind === "spline") {
    const length = (coding.knots.length + 1) * SPLINE_ORDER;
    return operands.length === 1 && coding.coefficients.every((pieces) => pieces.length === length);
  }
  if (coding.kind !== "polynomial") return operands.length === 1;
  const { degree, powers, recurrences } = coding;
  const isSoundPower = (each: readonly number[]): boolean =>
    each.length === operands.length && each.every((power) => power <= degree) && each.some((power) => power > 0);
  return (
    powers.length >= Math.max(1, operands.length * degree) &&
    powers.every(isSoundPower) &&
    [0, operands.length].includes(recurrences.length) &&
    recurrences.every(({ centers, norms }) => centers.length === degree && norms.length === degree + 1)
  );
}

/** How many levels a feature has, or −1 for a numeric one. */
export function levelCountOf(feature: Feature): number {
  return feature.kind === "numeric" ? -1 : feature.levels.length;
}

function levelCounts({ coding }: EncodedVariable): number[] {
  if (coding.kind === "levels") return [coding.levels.length];
  if (coding.kind === "number") return [-1];
  return (coding.kind === "spline" ? coding.coefficients : coding.powers).map(() => -1);
}

function givesItsLayout({ variables, offsets, layout }: Encoding): boolean {
  const counts = variables.flatMap(levelCounts);
  return (
    layout.hasOffset === offsets.length > 0 &&
    counts.length === layout.features.length &&
    layout.features.every((feature, position) => levelCountOf(feature) === counts[position])
  );
}

export function encodingSchema(): StoredSchema<Encoding> {
  const expressions = v.array(expressionSchema());
  const variable: StoredSchema<EncodedVariable> = v.object({
    name: v.string(),
    operands: expressions,
    coding: codingSchema(),
  });
  const variables = v.array(v.pipe(variable, v.check(isSoundVariable, "a basis of the right size")));
  const encoding: StoredSchema<Encoding> = v.object({ variables, offsets: expressions, layout: layoutSchema() });
  return v.pipe(encoding, v.check(givesItsLayout, "variables that agree with their features"));
}

/** Whether every column that an encoding reads is among the inputs, with a type that suits its use. */
export function readsOnly({ variables, offsets }: Encoding, inputs: readonly ColumnSchema[]): boolean {
  const types = new Map(inputs.map(({ name, type }) => [name, type]));
  const isArithmetic = (expression: Expression): boolean =>
    expression.every(
      (step) =>
        !("name" in step) ||
        (types.has(step.name) && (types.get(step.name) === "category") === (step.op === "matches")),
    );
  const isReadable = ({ operands, coding }: EncodedVariable): boolean => {
    const name = plainColumn(operands[0]);
    return coding.kind === "levels" && name !== undefined ? types.has(name) : operands.every(isArithmetic);
  };
  return variables.every(isReadable) && offsets.every(isArithmetic);
}
