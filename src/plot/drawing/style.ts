import * as Plot from "@observablehq/plot";

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
export const BLUE = "#0072b2";
export const ORANGE = "#e69f00";
const GREEN = "#009e73";
export const RED = "#d55e00";
export const GREY = "#808080";
const COLORS = [BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, GREY];
// From Paul Tol's muted scheme. Beside the first seven they are less distinct, so their lines are also dashed.
const MORE_COLORS = ["#332288", "#999933", "#882255", "#44aa99", "#ddcc77", "#117733", "#aa4499"];

export const INK = "currentColor";
/** For text on a pale fill, whatever the page's own colour is. */
export const DARK = "#1a1a1a";
export const DASHED = "5 3";
const DOTTED = "1.5 3";

/** Corners around the origin, of a shape about as large as a circle of radius 1. */
export type Outline = readonly (readonly [number, number])[];

/** What tells one series from another. Shapes and dashes take over where the colours run out. */
export interface Style {
  readonly color: string;
  readonly dash?: string;
  /** Without one, points are round. */
  readonly outline?: Outline;
}

function outlineOf(corners: number, turn: number, outer: number, inner = outer): Outline {
  return Array.from({ length: corners }, (_, corner) => {
    const [angle, radius] = [(2 * Math.PI * (corner + turn)) / corners, corner % 2 ? inner : outer];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const SHAPES: readonly (Parameters<typeof outlineOf> | undefined)[] = [
  undefined,
  [3, 0, 1.45],
  [4, 0.5, 1.25],
  [4, 0, 1.3],
  [3, 0.5, 1.45],
  [10, 0, 1.6, 0.7],
];

export function styleAt(index: number): Style {
  const shape = SHAPES[index % SHAPES.length];
  const dash = [undefined, DASHED, DOTTED][Math.floor(index / COLORS.length) % 3];
  const colors = [...COLORS, ...MORE_COLORS];
  return { color: colors[index % colors.length], dash, outline: shape && outlineOf(...shape) };
}

/** A colour mixed with white: none of it at strength 0, and all at 1. */
export function tint(color: string, strength: number): string {
  const channel = (at: number): string =>
    Math.round(255 - strength * (255 - Number.parseInt(color.slice(at, at + 2), 16)))
      .toString(16)
      .padStart(2, "0");
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

/** Colours for a range of numbers. */
export interface Ramp {
  readonly label: string;
  readonly domain: readonly [number, number];
  readonly colorOf: (value: number) => string;
}

export function viridis(label: string, domain: readonly [number, number]): Ramp {
  return { label, domain, colorOf: Plot.scale({ color: { type: "linear", scheme: "viridis", domain } }).apply };
}

/** Pale enough throughout for dark text. */
export function paleBlues(label: string, domain: readonly [number, number]): Ramp {
  const [low, high] = domain;
  return { label, domain, colorOf: (value) => tint(BLUE, 0.06 + 0.56 * ((value - low) / (high - low) || 0)) };
}
