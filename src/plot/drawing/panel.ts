import * as Plot from "@observablehq/plot";
import { type Axis, ticksOf } from "./axis.ts";
import { drawn, renderPlot } from "./render.ts";
import { textAt } from "./svg.ts";
import { LINE_HEIGHT, shorten, shortenAll, textWidth, widest, wrap } from "./text.ts";
import type { Tick } from "./ticks.ts";

/** One pair of axes with its marks. */
export interface Panel {
  readonly x: Axis;
  readonly y: Axis;
  readonly marks: readonly Plot.Markish[];
  readonly heading?: string;
  /** Text to the right of each category of `y`. */
  readonly asides?: readonly string[];
  /** Pixels to the right that are kept free for labels. */
  readonly gutter?: number;
  readonly hasGrid?: boolean;
}

interface Side {
  readonly ticks: readonly Tick[];
  readonly label: readonly string[];
  /** The pixels that ticks and label take up. */
  readonly margin: number;
  readonly isUpright?: boolean;
}

const TICK_ROOM = 10;

function shortened(ticks: readonly Tick[], width: number): Tick[] {
  const texts = shortenAll(
    ticks.map(({ text }) => text),
    width,
  );
  return ticks.map(({ value }, index) => ({ value, text: texts[index] }));
}

function widthOf(ticks: readonly Tick[]): number {
  return widest(ticks.map(({ text }) => text));
}

function leftSide(axis: Axis, width: number, height: number): Side {
  const count = axis.names ? height / 13 : Math.max(3, height / 55);
  const ticks = shortened(ticksOf(axis, Math.floor(count)), axis.names ? Math.min(0.36 * width, 210) : Infinity);
  const label = wrap(axis.label, height, 2);
  return { ticks, label, margin: widthOf(ticks) + TICK_ROOM + 6 + label.length * LINE_HEIGHT };
}

function bottomSide(axis: Axis, width: number, height: number): Side {
  const label = wrap(axis.label, width, 2);
  const margin = TICK_ROOM + 6 + label.length * LINE_HEIGHT;
  const fits = (ticks: readonly Tick[]): boolean => (widthOf(ticks) + 8) * ticks.length <= width;
  if (axis.names) {
    const ticks = shortened(
      ticksOf(axis, Math.floor(width / 13)),
      Math.max(Math.min(0.3 * height, 160), width / axis.names.length - 9),
    );
    if (fits(ticks)) return { ticks, label, margin: margin + LINE_HEIGHT };
    return { ticks, label, margin: margin + widthOf(ticks), isUpright: true };
  }
  let count = Math.max(3, Math.round(width / 75));
  while (count > 1 && !fits(ticksOf(axis, count))) count--;
  return { ticks: ticksOf(axis, count), label, margin: margin + LINE_HEIGHT };
}

function scaleOptions(axis: Axis, { ticks }: Side, hasGrid: boolean): Plot.ScaleOptions {
  const texts = new Map(ticks.map(({ value, text }) => [value, text]));
  return {
    // A log scale blanks some of the labels that it is given. With so small a constant, symlog is the same scale.
    ...(axis.scale === "log" ? { type: "symlog", constant: 1e-12 * Math.min(...axis.domain) } : { type: "linear" }),
    domain: axis.domain,
    label: null,
    ticks: [...texts.keys()],
    tickFormat: (value: number) => texts.get(value),
    tickSize: 4,
    grid: hasGrid && !axis.names,
  };
}

function lettering(panel: Panel, left: Side, bottom: Side): Plot.Markish {
  return drawn("labels", (area) => {
    const [centre, middle] = [(area.left + area.right) / 2, (area.top + area.bottom) / 2];
    const firstLine = area.bottom + bottom.margin - (bottom.label.length - 0.4) * LINE_HEIGHT;
    const heading = panel.heading && shorten(panel.heading, (area.right - area.left) / 1.1);
    return [
      ...bottom.label.map((line, index) => textAt(line, centre, firstLine + index * LINE_HEIGHT)),
      ...left.label.map((line, index) => textAt(line, -middle, 7 + index * LINE_HEIGHT, { transform: "rotate(-90)" })),
      ...(panel.asides ?? []).map((text, row) => textAt(text, area.right + 8, area.y(row), { "text-anchor": "start" })),
      heading ? textAt(heading, centre, 9, { "font-weight": "bold" }) : "",
    ].join("");
  });
}

/** A panel's markup, with margins that fit its labels. */
export function panelMarkup(panel: Panel, width: number, height: number): string {
  const { x, y, asides, hasGrid = true } = panel;
  const marginTop = panel.heading ? 24 : 8;
  const reserved = asides ? widest(asides) + 12 : (panel.gutter ?? 0);
  const inner = width - leftSide(y, width, height - marginTop - 46).margin - reserved - 16;
  const bottom = bottomSide(x, Math.max(inner, 40), height);
  const left = leftSide(y, width, Math.max(height - marginTop - bottom.margin, 40));
  const overhang = x.names ? 0 : textWidth(bottom.ticks.at(-1)?.text ?? "") / 2;
  return renderPlot({
    width,
    height,
    marginTop,
    marginLeft: left.margin,
    marginRight: Math.max(reserved, overhang, 10),
    marginBottom: bottom.margin,
    x: { ...scaleOptions(x, bottom, hasGrid), tickRotate: bottom.isUpright ? -90 : 0 },
    y: scaleOptions(y, left, hasGrid),
    color: { type: "identity" },
    marks: [
      ...panel.marks,
      (["left", "bottom"] as const).map((anchor) => Plot.frame({ anchor, strokeOpacity: 0.6 })),
      lettering(panel, left, bottom),
    ],
  });
}
