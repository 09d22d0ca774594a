import { alignColumns } from "../../common/index.ts";

export interface Cell {
  readonly text: string;
  readonly stars?: number;
}

type Rows = readonly (readonly Cell[])[];

/** A table in no format yet. Its first column holds labels. */
export interface Grid {
  readonly header: Rows;
  readonly body: Rows;
  readonly footer: Rows;
  readonly note: string;
}

const LATEX_NAMES: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': "\\textquotedbl{}",
  // After the end of a row, a bare one of these would be read as its argument.
  "[": "{[}",
  "*": "{*}",
};

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$^]/g, "\\$&");
}

function escapeLatex(text: string): string {
  return oneLine(text).replace(/[\\^~<>|`"[*{}$&#%_]/g, (character) => LATEX_NAMES[character] ?? `\\${character}`);
}

function toText({ header, body, footer, note }: Grid): string {
  const room = body.flat().reduce((most, { stars = 0 }) => Math.max(most, stars), 1);
  // Stars and closing brackets hang past the digits, which so stay in line.
  const write = ({ text, stars = 0 }: Cell, column: number): string =>
    oneLine(text) + (column === 0 ? "" : "*".repeat(stars).padEnd(text.endsWith(")") ? room - 1 : room));
  const lines = alignColumns([...header, ...body, ...footer].map((row) => row.map(write))).split("\n");
  const rule = "-".repeat(lines.reduce((most, line) => Math.max(most, line.length), 0));
  const sections = [header, body, footer].flatMap((rows) => [...lines.splice(0, rows.length), rule]);
  return [rule, ...sections, note].join("\n");
}

function toMarkdown({ header, body, footer, note }: Grid): string {
  const write = (row: readonly Cell[]): string =>
    `| ${row.map(({ text, stars = 0 }) => escapeMarkdown(text + "*".repeat(stars))).join(" | ")} |`;
  const [first, ...others] = header;
  const alignment = `| :-- |${" --: |".repeat(first.length - 1)}`;
  return [write(first), alignment, ...[...others, ...body, ...footer].map(write), "", escapeMarkdown(note)].join("\n");
}

function toHtml({ header, body, footer, note }: Grid): string {
  const section = (tag: string, rows: Rows): string => {
    const write = ({ text, stars }: Cell, column: number): string => {
      const content = escapeHtml(text) + (stars ? `<sup>${"*".repeat(stars)}</sup>` : "");
      const isHeading = text !== "" && (tag === "thead" || column === 0);
      return isHeading ? `<th scope="${column === 0 ? "row" : "col"}">${content}</th>` : `<td>${content}</td>`;
    };
    return [`<${tag}>`, ...rows.map((row) => `<tr>${row.map(write).join("")}</tr>`), `</${tag}>`].join("\n");
  };
  return [
    '<table class="regression-table">',
    section("thead", header),
    section("tbody", body),
    section("tbody", footer),
    `<tfoot><tr><td colspan="${header[0].length}">${escapeHtml(note)}</td></tr></tfoot>`,
    "</table>",
  ].join("\n");
}

function toLatex({ header, body, footer, note }: Grid): string {
  const write = ({ text, stars }: Cell): string =>
    escapeLatex(text).replace(/^-(?=\d)/, "$$-$$") + (stars ? `$^{${"*".repeat(stars)}}$` : "");
  const columns = header[0].length;
  return [
    `\\begin{tabular}{l${"c".repeat(columns - 1)}}`,
    "\\hline",
    ...[header, body, footer].flatMap((rows) => [
      ...rows.map((row) => `${row.map(write).join(" & ")} \\\\`),
      "\\hline",
    ]),
    `\\multicolumn{${columns}}{l}{${escapeLatex(note).replaceAll("\\textless{}", "$<$")}} \\\\`,
    "\\end{tabular}",
  ].join("\n");
}

export const renderers = { text: toText, markdown: toMarkdown, html: toHtml, latex: toLatex };
