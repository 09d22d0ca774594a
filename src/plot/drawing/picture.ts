import * as v from "valibot";
import { flag, numberIn, type OptionSchemas } from "../../common/index.ts";
import { type Block, type Legend, legendBlock } from "./legend.ts";
import { DARK } from "./style.ts";
import { type Attributes, escapeText, moved, SVG_NAMESPACE, tag, textAt } from "./svg.ts";
import { FONT_FAMILY, FONT_SIZE, LINE_HEIGHT, wrap } from "./text.ts";

/** The options of every picture. */
export interface PictureOptions {
  /** A heading, which also replaces the accessible title. By default there is none. */
  readonly title?: string;
  /** In pixels. Default 640 for most pictures. */
  readonly width?: number;
  /** Of the axes and their labels, in pixels. The heading, legend and note add to it. */
  readonly height?: number;
  /** Dark text on white. By default the text has the page's colour, and the page shows through. */
  readonly opaque?: boolean;
}

type PageElement = typeof globalThis extends { SVGSVGElement: { prototype: infer Element } } ? Element : unknown;

/** One self-contained SVG. `String(picture)` is its markup. In a page, it is also an element to append. */
export type Picture = PageElement & {
  /** Its markup, as one self-contained SVG. */
  toString(): string;
};

/** The words around a drawing. */
export interface Captions extends Legend {
  /** What a screen reader announces. */
  readonly title: string;
  /** Sentences below, on how to read it and what it leaves out. */
  readonly notes?: readonly (string | false | undefined)[];
}

export const PADDING = 8;

export function textOption(): v.GenericSchema<unknown, string> {
  return v.string("text");
}

export function pictureOptions(): OptionSchemas<PictureOptions> {
  return { title: textOption(), width: numberIn(280, 10_000), height: numberIn(160, 10_000), opaque: flag() };
}

function paragraph(text: string, width: number, scale: number, attributes: Attributes): Block {
  const lines = wrap(text, width / scale, 6);
  const markup = lines.map((line, index) => textAt(line, 0, (index + 0.6) * scale * LINE_HEIGHT)).join("");
  const height = lines.length && lines.length * scale * LINE_HEIGHT + 5;
  return { markup: markup && tag("g", { "text-anchor": "start", ...attributes }, markup), width, height };
}

function asPicture(markup: string, title: string, opaqueMarkup: () => string): Picture {
  const isInPage = typeof document !== "undefined" && typeof DOMParser !== "undefined";
  const picture: object = isInPage
    ? document.adoptNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement)
    : { title };
  const bundle = (): Record<string, string> => ({ "image/svg+xml": opaqueMarkup(), "text/plain": title });
  return Object.defineProperties(picture, {
    toString: { value: () => markup },
    // Deno's kernel looks for the first of these, and IJavascript for the second.
    [Symbol.for("Jupyter.display")]: { value: bundle },
    _toMime: { value: bundle },
  }) as Picture;
}

/** Sets heading, legend, drawing and notes one below the other. It has no ids or style sheet to clash in a page. */
export function compose(captions: Captions, drawing: Block, options: PictureOptions): Picture {
  const blocks = [
    paragraph(options.title ?? "", drawing.width, 1.3, { "font-size": 14, "font-weight": "bold" }),
    legendBlock(captions, drawing.width),
    drawing,
    paragraph((captions.notes ?? []).filter(Boolean).join(" "), drawing.width, 0.92, {
      "font-size": 11,
      opacity: 0.75,
    }),
  ];
  const title = options.title || captions.title;
  let [bottom, content] = [PADDING, ""];
  for (const block of blocks.filter(({ markup }) => markup !== "")) {
    content += moved(PADDING, bottom, block.markup);
    bottom += block.height;
  }
  const [width, height] = [Math.ceil(drawing.width + 2 * PADDING), Math.ceil(bottom + PADDING / 2)];
  const frame = { xmlns: SVG_NAMESPACE, role: "img", width, height, viewBox: `0 0 ${width} ${height}` };
  const type = { fill: "currentColor", "font-family": FONT_FAMILY, "font-size": FONT_SIZE, "text-anchor": "middle" };
  const markupOf = (isOpaque = false): string => {
    const paper = isOpaque ? tag("rect", { width, height, fill: "#fff" }) : "";
    const attributes = { ...frame, ...type, color: isOpaque ? DARK : undefined };
    return tag("svg", attributes, tag("title", {}, escapeText(title)) + paper + content);
  };
  return asPicture(markupOf(options.opaque), title, () => markupOf(true));
}
