/** A truth value that stays missing when either side is. */
function known(left: number, right: number, holds: boolean): number {
  return Number.isNaN(left) || Number.isNaN(right) ? Number.NaN : Number(holds);
}

function isTrue(value: number): boolean {
  return value > 0 || value < 0;
}

/** What a formula can do to one number. Missing is NaN, and truth is 0 or 1. */
export const UNARY = {
  negate: (value: number): number => -value,
  not: (value: number): number => known(value, value, value === 0),
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  log1p: Math.log1p,
  exp: Math.exp,
  expm1: Math.expm1,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
  floor: Math.floor,
  ceiling: Math.ceil,
};

/** What a formula can do to two numbers, with R's rules for missing values and remainders. */
export const BINARY = {
  "+": (left: number, right: number): number => left + right,
  "-": (left: number, right: number): number => left - right,
  "*": (left: number, right: number): number => left * right,
  "/": (left: number, right: number): number => left / right,
  "^": (left: number, right: number): number => (right === 2 ? left * left : left ** right),
  "%%": (left: number, right: number): number => left - Math.floor(left / right) * right,
  "%/%": (left: number, right: number): number => Math.floor(left / right),
  pmin: Math.min,
  pmax: Math.max,
  "==": (left: number, right: number): number => known(left, right, left === right),
  "!=": (left: number, right: number): number => known(left, right, left !== right),
  "<": (left: number, right: number): number => known(left, right, left < right),
  "<=": (left: number, right: number): number => known(left, right, left <= right),
  ">": (left: number, right: number): number => known(left, right, left > right),
  ">=": (left: number, right: number): number => known(left, right, left >= right),
  "&": (left: number, right: number): number => (left === 0 || right === 0 ? 0 : known(left, right, true)),
  "|": (left: number, right: number): number => (isTrue(left) || isTrue(right) ? 1 : known(left, right, false)),
};

export type UnaryName = keyof typeof UNARY;
export type BinaryName = keyof typeof BINARY;

export function isUnary(name: string): name is UnaryName {
  return Object.hasOwn(UNARY, name);
}

export function isBinary(name: string): name is BinaryName {
  return Object.hasOwn(BINARY, name);
}

/** Every function that a formula may call. */
export const FUNCTION_NAMES: readonly string[] = [
  ...["I", "log", "log2", "log10", "log1p", "exp", "expm1", "sqrt", "abs", "sin", "cos", "floor", "ceiling"],
  ...["pmin", "pmax", "scale", "factor", "as.factor", "relevel", "poly", "polym", "ns", "offset", "c"],
];
