import { formatCount } from "../common/index.ts";
import type { ColumnType, Label, Table } from "../table/index.ts";
import { flagArgument, matchArguments, truthOf } from "./arguments.ts";
import { compile, compileColumn, compileNumber, compileNumeric, type Typed } from "./compile.ts";
import { type Expression, sourcesOf } from "./expression.ts";
import { HIGHEST_DEGREE, MOST_ADDED_COLUMNS } from "./limits.ts";
import { powersUpTo } from "./polynomial.ts";
import { printSyntax } from "./print.ts";
import type { SplineRequest } from "./spline.ts";
import { type Call, errorAt, type Span, type Syntax } from "./syntax.ts";

/** How the formula asks for a variable's values to become features. */
export type Request =
  | { readonly kind: "number"; readonly type: ColumnType }
  | { readonly kind: "levels"; readonly type: ColumnType; readonly reference?: Label }
  | { readonly kind: "polynomial"; readonly degree: number; readonly powers: number[][]; readonly isRaw: boolean }
  | SplineRequest;

/** A column or call of a formula, before anything is learned about it. */
export interface Variable {
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly sources: readonly string[];
  readonly request: Request;
  readonly span: Span;
}

type Reading = Pick<Variable, "operands" | "request">;

function byType({ expression, type }: Typed): Reading {
  const kind = type === "category" || type === "boolean" ? "levels" : "number";
  return { operands: [expression], request: { kind, type } };
}

function readDegree(syntax: Syntax, table: Table): number {
  const degree = compileNumber(syntax, table);
  if (!Number.isInteger(degree) || degree < 1) throw errorAt(syntax.span, "Expected a whole number of at least 1.");
  if (degree > HIGHEST_DEGREE) throw errorAt(syntax.span, `The limit here is ${HIGHEST_DEGREE}.`, "limit-exceeded");
  return degree;
}

function readPolynomial(call: Call, table: Table): Reading {
  const unnamed = call.arguments.filter(({ name }) => name === undefined);
  const named = call.arguments.filter(({ name }) => name !== undefined);
  const [first, givenDegree, raw] = matchArguments({ ...call, arguments: [...unnamed.slice(0, 1), ...named] }, [
    "x",
    "degree",
    "raw",
  ]);
  const columns = [first, ...unnamed.slice(1).map(({ value }) => value)];
  const endsInDegree = !givenDegree && columns.length > 1 && columns[columns.length - 1].kind === "number";
  const degreeSyntax = endsInDegree ? columns.pop() : givenDegree;
  const degree = degreeSyntax ? readDegree(degreeSyntax, table) : 1;
  const powers = columns.length <= HIGHEST_DEGREE ? powersUpTo(degree, columns.length) : undefined;
  if (!powers) {
    const limits = `${HIGHEST_DEGREE} variables and ${formatCount(MOST_ADDED_COLUMNS)} columns`;
    throw errorAt(call.span, `A polynomial is limited to ${limits}. Lower its degree.`, "limit-exceeded");
  }
  const operands = columns.map((column) => {
    const { expression } = compileNumeric(column, table);
    if (sourcesOf([expression]).length > 0) return expression;
    throw errorAt(column.span, `Expected a column. Name the other arguments: ${call.name}(x, degree = 2, raw = TRUE).`);
  });
  return { operands, request: { kind: "polynomial", degree, powers, isRaw: flagArgument(raw) } };
}

function readKnots(syntax: Syntax, table: Table): number[] {
  const listed = syntax.kind === "call" && syntax.name === "c" ? syntax.arguments.map(({ value }) => value) : [syntax];
  if (listed.length >= HIGHEST_DEGREE) {
    throw errorAt(syntax.span, `A spline is limited to ${HIGHEST_DEGREE - 1} knots.`, "limit-exceeded");
  }
  return listed.map((knot) => compileNumber(knot, table)).sort((first, second) => first - second);
}

function readSpline(call: Call, table: Table): Reading {
  const [operand, df, knots, intercept, ends] = matchArguments(call, [
    "x",
    "df",
    "knots",
    "intercept",
    "Boundary.knots",
  ]);
  const hasIntercept = flagArgument(intercept);
  const boundary = ends && readKnots(ends, table);
  if (ends && boundary?.length !== 2) throw errorAt(ends.span, "Expected two boundary knots, as in c(0, 10).");
  const knotCount = df ? Math.max(0, readDegree(df, table) - 1 - Number(hasIntercept)) : 0;
  return {
    operands: [compileNumeric(operand, table).expression],
    request: { kind: "spline", knots: knots ? readKnots(knots, table) : knotCount, boundary, hasIntercept },
  };
}

function readFactor(call: Call, table: Table): Reading {
  const [operand, ref] = matchArguments(call, call.name === "relevel" ? ["x", "ref"] : ["x"]);
  if (call.name === "relevel" && !ref) throw errorAt(call.span, 'relevel() needs a level: relevel(x, ref = "b").');
  const { operands, request } = read(operand, table);
  if (!("type" in request)) throw errorAt(operand.span, "A basis of several columns has no levels.");
  const reference = ref && (ref.kind === "text" ? ref.value : (truthOf(ref) ?? compileNumber(ref, table)));
  return { operands, request: { kind: "levels", type: request.type, reference } };
}

function read(syntax: Syntax, table: Table): Reading {
  if (syntax.kind === "call") {
    if (syntax.name === "poly" || syntax.name === "polym") return readPolynomial(syntax, table);
    if (syntax.name === "ns") return readSpline(syntax, table);
    if (["factor", "as.factor", "relevel"].includes(syntax.name)) return readFactor(syntax, table);
  }
  return byType(compile(syntax, table));
}

export function columnVariable(name: string, table: Table, span: Span): Variable {
  const { operands, request } = byType(compileColumn(name, table));
  return { name, operands, request, sources: [name], span };
}

/** What a name or a call stands for. */
export function variableOf(syntax: Syntax, table: Table): Variable {
  const { operands, request } = read(syntax, table);
  const sources = sourcesOf(operands);
  if (sources.length === 0) throw errorAt(syntax.span, "Expected a column, or something computed from one.");
  const name = syntax.kind === "name" ? sources[0] : printSyntax(syntax);
  return { name, operands, request, sources, span: syntax.span };
}

/** What `offset(…)` adds to the linear predictor. */
export function offsetOf(call: Call, table: Table): Variable {
  const operands = [compileNumeric(matchArguments(call, ["object"])[0], table).expression];
  const request = { kind: "number", type: "number" } as const;
  return { name: printSyntax(call), operands, request, sources: sourcesOf(operands), span: call.span };
}
