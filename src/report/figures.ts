import { FoldwiseError } from "../common/index.ts";
import { type Content, html, Markup, scrollable } from "./html.ts";

/** Two pictures of this width fit side by side, and one is still legible when a phone shrinks it. */
export const HALF_WIDTH = { width: 420 };
export const FULL_WIDTH = { width: 860 };

/** The result, or the reason why these rows cannot give one. A missing picture must not cost the whole report. */
export function attempt<Result>(make: () => Result): Result | FoldwiseError {
  try {
    return make();
  } catch (error) {
    if (error instanceof FoldwiseError) return error;
    throw error;
  }
}

/** `draw` returns a picture of `foldwise/plot`, which escapes its own text. */
export function figure(caption: Content, draw: () => unknown): Markup {
  const picture = attempt(draw);
  if (picture instanceof FoldwiseError) return html`<p class="aside">A picture is left out. ${picture.message}</p>\n`;
  return html`<figure>${new Markup(String(picture))}<figcaption>${caption}</figcaption></figure>\n`;
}

/** A picture with too much in it to shrink. It takes the page's width, and on a phone it scrolls. */
export function wideFigure(caption: string, draw: () => unknown): Markup {
  return html`<div class="wide">${scrollable(caption, figure(caption, draw))}</div>\n`;
}

export function gallery(...figures: Content[]): Markup {
  return html`<div class="gallery">\n${figures}</div>\n`;
}
