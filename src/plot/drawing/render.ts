import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { escapeText, SVG_NAMESPACE, tag } from "./svg.ts";

/** Where a panel's data go, in pixels. */
export interface Area {
  readonly x: (value: number) => number;
  readonly y: (value: number) => number;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

const drawings = new WeakMap<Node, string>();
let blankDocument: Document | undefined;

/** A mark that writes its own markup, for what must be laid out in pixels. */
export function drawn(name: string, draw: (area: Area) => string): Plot.RenderFunction {
  return (_index, { x, y }, _values, { width, height, ...margins }, { document }) => {
    const [right, bottom] = [width - margins.marginRight, height - margins.marginBottom];
    const area = { x, y, left: margins.marginLeft, right, top: margins.marginTop, bottom } as Area;
    const placeholder = document.createElementNS(SVG_NAMESPACE, "g");
    drawings.set(placeholder, tag("g", { "aria-label": name }, draw(area)));
    return placeholder;
  };
}

function contentOf(parent: Node): string {
  return Array.from(parent.childNodes, markupOf).join("");
}

function markupOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escapeText(node.textContent ?? "");
  const { localName, attributes } = node as Element;
  if (localName === "style") return "";
  const values = Object.fromEntries(Array.from(attributes, ({ name, value }) => [name, value]));
  return drawings.get(node) ?? tag(localName, values, contentOf(node));
}

/** What Observable Plot draws, without its outer element and style sheet. It needs no page, so workers can draw. */
export function renderPlot(options: Plot.PlotOptions): string {
  blankDocument ??= parseHTML("<html></html>").document;
  return contentOf(Plot.plot({ ...options, document: blankDocument }));
}
