/** Markup that is safe to put in a page. Any other value is escaped on its way in. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** `false` and `undefined` give nothing, so that a part can depend on a condition. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(literals.map((literal, index) => literal + sourceOf(contents[index])).join(""));
}

export function section(heading: string, ...parts: Content[]): Markup {
  return html`<section>\n<h2>${heading}</h2>\n${parts}</section>\n`;
}

export function paragraph(...parts: Content[]): Markup {
  return html`<p>${parts}</p>\n`;
}

export function bullets(items: readonly Content[]): Content {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>\n`;
}

/** What may be wider than a phone scrolls by itself, also from the keyboard. */
export function scrollable(label: string, content: Content): Markup {
  return html`<div class="scroll" role="group" tabindex="0" aria-label="${label}">${content}</div>\n`;
}

/** The first cell of each row names it. `align` has an `l` or `r` for each column; those past its end go right. */
export function grid(label: string, headings: readonly string[], rows: readonly Content[][], align = "l"): Markup {
  const side = (column: number): string => (align[column] === "l" ? "text" : "figure");
  const head = headings.map((heading, column) => html`<th scope="col" class="${side(column)}">${heading}</th>`);
  const body = rows.map(([name, ...cells]) => {
    const rest = cells.map((cell, index) => html`<td class="${side(index + 1)}">${cell}</td>`);
    return html`<tr><th scope="row" class="text">${name}</th>${rest}</tr>\n`;
  });
  return scrollable(label, html`<table>\n<thead><tr>${head}</tr></thead>\n<tbody>${body}</tbody></table>`);
}
