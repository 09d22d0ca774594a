import type { Ramp, Style } from "./style.ts";
import { moved, tag, textAt } from "./svg.ts";
import { numberText, shorten, shortenAll, textWidth } from "./text.ts";

/** One entry of a legend. */
export interface Key extends Style {
  readonly label: string;
  readonly glyph: "point" | "ring" | "line" | "area";
}

export interface Legend {
  readonly legendTitle?: string;
  readonly keys?: readonly Key[];
  readonly ramp?: Ramp;
}

/** Markup, and how much room it takes. */
export interface Block {
  readonly markup: string;
  readonly width: number;
  readonly height: number;
}

const ROW_HEIGHT = 18;
const GAP = 14;
const INDENT = 22;
const RAMP_STEPS = 30;

function glyphMarkup({ glyph, color, dash, outline }: Key): string {
  if (glyph === "area") return tag("rect", { x: 3, y: -6, width: 12, height: 12, fill: color });
  if (glyph === "line")
    return tag("path", { d: "M0,0h18", stroke: color, "stroke-width": 2, "stroke-dasharray": dash });
  const paint = glyph === "ring" ? { fill: "none", stroke: color, "stroke-width": 1.5 } : { fill: color };
  if (!outline) return tag("circle", { cx: 9, r: glyph === "ring" ? 5 : 4, ...paint });
  return tag("path", { d: `M${outline.map(([x, y]) => `${9 + 4 * x},${4 * y}`).join("L")}Z`, ...paint });
}

function captioned(glyph: string, indent: number, label: string, room: number): Block {
  const text = shorten(label, room - indent);
  return { markup: glyph + textAt(text, indent, 0), width: indent + textWidth(text), height: ROW_HEIGHT };
}

function rampBlock({ domain: [low, high], colorOf }: Ramp, room: number): Block {
  const start = textWidth(numberText(low)) + 5;
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => {
    const fill = colorOf(low + ((high - low) * step) / (RAMP_STEPS - 1));
    return tag("rect", { x: start + 4 * step, y: -5, width: 4.5, height: 10, fill });
  });
  return captioned(textAt(numberText(low), 0, 0) + steps.join(""), start + 4 * RAMP_STEPS + 5, numberText(high), room);
}

/** The entries from left to right, in as many rows as they need. */
export function legendBlock({ legendTitle, keys = [], ramp }: Legend, width: number): Block {
  const title = (text: string): Block => captioned("", 0, `${text}:`, width / 2);
  const room = keys.length > 4 ? width / 2 - GAP : width;
  const labels = shortenAll(
    keys.map(({ label }) => label),
    room - INDENT,
  );
  const entries = [
    ...(legendTitle !== undefined && keys.length > 0 ? [title(legendTitle)] : []),
    ...keys.map((key, index) => captioned(glyphMarkup(key), INDENT, labels[index], room)),
    ...(ramp ? [title(ramp.label), rampBlock(ramp, width)] : []),
  ];
  if (entries.length === 0) return { markup: "", width, height: 0 };
  let [x, y, markup] = [0, ROW_HEIGHT / 2, ""];
  for (const entry of entries) {
    if (x > 0 && x + entry.width > width) [x, y] = [0, y + ROW_HEIGHT];
    markup += moved(x, y, entry.markup);
    x += entry.width + GAP;
  }
  return { markup: tag("g", { "aria-label": "legend", "text-anchor": "start" }, markup), width, height: y + 13 };
}
