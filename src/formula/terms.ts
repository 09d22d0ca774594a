import { type FoldwiseError, formatCount } from "../common/index.ts";
import type { Table } from "../table/index.ts";
import { findColumn } from "./compile.ts";
import type { Term } from "./frame.ts";
import { HIGHEST_DEGREE, MOST_ADDED_COLUMNS } from "./limits.ts";
import { printName, printSyntax } from "./print.ts";
import { type Call, type Chain, errorAt, type Span, type Syntax, ungrouped } from "./syntax.ts";
import { columnVariable, offsetOf, type Variable, variableOf } from "./variable.ts";

/** The right side of a formula, multiplied out. */
export interface Predictors {
  /** Those that some term uses, in order of first appearance. */
  readonly variables: readonly Variable[];
  /** Main effects, then interactions of two, and so on. */
  readonly terms: readonly Term[];
  readonly offsets: readonly Variable[];
  readonly intercept: boolean;
  /** The columns that the formula names, if only to remove them. */
  readonly named: ReadonlySet<string>;
  readonly notes: readonly string[];
}

/** Terms in order of appearance, each as the rising positions of its variables. */
type TermSet = Map<string | number, readonly number[]>;

/** Bounds the time spent on terms that turn out to be repeats or are removed again. */
const MOST_WORK = 3_000_000;
const WORK_PER_TERM = 3;

const TERM_OPERATORS = ["+", "-", ":", "*", "/", "%in%"];

function notJoining(operator: string, span: Span): FoldwiseError {
  return errorAt(span, `"${operator}" does not join terms. Put it inside I(), as in I(a ${operator} b).`);
}

function union(first: readonly number[], second: readonly number[]): number[] {
  const merged: number[] = [];
  for (let left = 0, right = 0; left < first.length || right < second.length; ) {
    const least = Math.min(first[left] ?? Infinity, second[right] ?? Infinity);
    merged.push(least);
    if (first[left] === least) left++;
    if (second[right] === least) right++;
  }
  return merged;
}

/** Wilkinson and Rogers' (1973) algebra of terms, in the order that R gives them. */
class Expansion {
  readonly variables: Variable[] = [];
  readonly offsets = new Map<string, Variable>();
  readonly named = new Set<string>();
  readonly notes: string[] = [];
  intercept = true;
  private readonly columnPositions = new Map<string, number>();
  private readonly callPositions = new Map<string, number>();
  private readonly table: Table;
  private readonly dot: () => readonly string[];
  private work = 0;

  constructor(table: Table, dot: () => readonly string[]) {
    this.table = table;
    this.dot = dot;
  }

  /** `sign` is 1 where terms are being added, −1 where removed, and 0 inside a product. */
  expand(syntax: Syntax, sign: number): TermSet {
    switch (syntax.kind) {
      case "group":
        return this.expand(syntax.inner, sign);
      case "chain":
        return this.chain(syntax, sign);
      case "dot":
        this.spend(this.dot().length, syntax.span);
        return this.mainEffects(this.dot().map((name) => this.column(name, syntax.span)));
      case "name": {
        const name = findColumn(this.table, syntax.name, syntax.span);
        this.named.add(name);
        return this.mainEffects([this.column(name, syntax.span)]);
      }
      case "call":
        return this.call(syntax, sign);
      case "number":
        if (syntax.value > 1 || !Number.isInteger(syntax.value) || sign === 0) break;
        this.intercept = (syntax.value === 1) === sign > 0;
        return new Map();
      case "prefix":
        if (syntax.operator === "+") return this.expand(syntax.operand, sign);
        if (syntax.operator === "!" || sign === 0) break;
        this.expand(syntax.operand, -sign);
        return new Map();
      case "text":
        variableOf(syntax, this.table);
    }
    throw errorAt(syntax.span, "This is not a term. Put arithmetic inside I(), as in I(2 * x).");
  }

  /** A column keeps its own name, unless a call in the same formula is spelled like it. */
  nameOf(position: number): string {
    const { name } = this.variables[position];
    return (this.callPositions.get(name) ?? position) === position ? name : printName(name);
  }

  private column(name: string, span: Span): number {
    let position = this.columnPositions.get(name);
    if (position === undefined) {
      position = this.variables.push(columnVariable(name, this.table, span)) - 1;
      this.columnPositions.set(name, position);
    }
    return position;
  }

  private call(call: Call, sign: number): TermSet {
    const isOffset = call.name === "offset";
    if (isOffset && sign !== 1) throw errorAt(call.span, 'An offset can only be added to the formula, with "+".');
    const variable = isOffset ? offsetOf(call, this.table) : variableOf(call, this.table);
    for (const source of variable.sources) this.named.add(source);
    if (isOffset) {
      this.offsets.set(variable.name, variable);
      return new Map();
    }
    if (variable.request.kind === "polynomial") {
      this.spend(variable.request.powers.length * (variable.operands.length + WORK_PER_TERM), call.span);
    }
    const position = this.callPositions.get(variable.name) ?? this.variables.push(variable) - 1;
    this.callPositions.set(variable.name, position);
    return this.mainEffects([position]);
  }

  private mainEffects(positions: readonly number[]): TermSet {
    const terms: TermSet = new Map();
    for (const position of positions) terms.set(position, [position]);
    return terms;
  }

  private spend(work: number, span: Span): void {
    this.work += work;
    if (this.work <= MOST_WORK) return;
    const limit = `The limit is ${formatCount(MOST_ADDED_COLUMNS)} interactions, of ${HIGHEST_DEGREE} variables each`;
    throw errorAt(
      span,
      `This expands to too many terms. ${limit}. Lower the power or name fewer columns.`,
      "limit-exceeded",
    );
  }

  private include(terms: TermSet, term: readonly number[], span: Span): void {
    const isTooLarge = terms.size > MOST_ADDED_COLUMNS + this.variables.length || term.length > HIGHEST_DEGREE;
    this.spend(isTooLarge ? Infinity : term.length + WORK_PER_TERM, span);
    terms.set(term.length === 1 ? term[0] : term.join(), term);
  }

  private add(terms: TermSet, more: TermSet, span: Span): TermSet {
    for (const term of more.values()) this.include(terms, term, span);
    return terms;
  }

  private interact(left: TermSet, right: TermSet, span: Span): TermSet {
    const terms: TermSet = new Map();
    this.spend(left.size + right.size, span);
    for (const first of left.values()) {
      for (const second of right.values()) this.include(terms, union(first, second), span);
    }
    return terms;
  }

  /** The one term that has all the variables of the given ones. */
  private together(terms: TermSet, span: Span): TermSet {
    this.spend(terms.size * WORK_PER_TERM, span);
    return new Map([["", [...new Set([...terms.values()].flat())].sort((first, second) => first - second)]]);
  }

  private power({ first, rest, span }: Chain): TermSet {
    const exponent = ungrouped(rest[0].operand);
    if (exponent.kind !== "number" || !Number.isInteger(exponent.value) || exponent.value < 1) {
      throw errorAt(span, '"^" crosses terms and needs a whole number. For a power of a column, write I(x^0.5).');
    }
    if (first.kind === "name" || first.kind === "call") {
      const [base, power] = [printSyntax(first), `${printSyntax(first)}^${exponent.value}`];
      this.notes.push(`In a formula ${power} is just ${base}. For the power, write I(${power}).`);
    }
    const base = this.expand(first, 0);
    let terms = base;
    for (let order = 1, size = 0; order < exponent.value && terms.size > size; order++) {
      size = terms.size;
      terms = this.interact(base, terms, span);
    }
    return terms;
  }

  private chain(chain: Chain, sign: number): TermSet {
    const [{ operator: leading }] = chain.rest;
    if (leading === "^") return this.power(chain);
    if (!TERM_OPERATORS.includes(leading)) throw notJoining(leading, chain.span);
    const innerSign = leading === "+" || leading === "-" ? sign : 0;
    let terms = this.expand(chain.first, innerSign);
    for (const { operator, operand } of chain.rest) {
      terms = this.combine(
        operator,
        terms,
        this.expand(operand, operator === "-" ? -innerSign : innerSign),
        chain.span,
      );
    }
    return terms;
  }

  private combine(operator: string, left: TermSet, right: TermSet, span: Span): TermSet {
    switch (operator) {
      case "+":
        return this.add(left, right, span);
      case "-":
        this.spend(right.size * WORK_PER_TERM, span);
        for (const key of right.keys()) left.delete(key);
        return left;
      case ":":
        return this.interact(left, right, span);
      case "*": {
        const products = this.interact(left, right, span);
        return this.add(this.add(left, right, span), products, span);
      }
      case "/":
        return this.add(left, this.interact(this.together(left, span), right, span), span);
      case "%in%":
        return this.interact(left, this.together(right, span), span);
      default:
        throw notJoining(operator, span);
    }
  }
}

/** Multiplies out the right side of a formula. `dot` gives the columns that `.` stands for. */
export function expandTerms(syntax: Syntax, table: Table, dot: () => readonly string[]): Predictors {
  const expansion = new Expansion(table, dot);
  const sorted = [...expansion.expand(syntax, 1).values()].sort((first, second) => first.length - second.length);
  const isUsed = new Uint8Array(expansion.variables.length);
  for (const term of sorted) for (const position of term) isUsed[position] = 1;
  const renamed = expansion.variables.map((variable, position) => {
    const name = expansion.nameOf(position);
    return name === variable.name ? variable : { ...variable, name };
  });
  const terms = sorted.map((term) => {
    const variables = term.map((position) => renamed[position].name);
    return { label: variables.join(":"), variables };
  });
  const { offsets, intercept, named, notes } = expansion;
  const variables = renamed.filter((_, position) => isUsed[position]);
  return { variables, terms, offsets: [...offsets.values()], intercept, named, notes };
}
