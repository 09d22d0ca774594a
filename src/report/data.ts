import { counted, formatCount } from "../common/index.ts";
import { formulaColumns } from "../formula/index.ts";
import { histogram } from "../plot/index.ts";
import type { Study } from "../study/index.ts";
import { type ColumnDescription, columnSummary, describeTable } from "../table/index.ts";
import { figure, HALF_WIDTH } from "./figures.ts";
import type { Findings } from "./findings.ts";
import { bullets, type Content, grid, html, type Markup, paragraph, section } from "./html.ts";
import { named } from "./words.ts";

const MOST_PREDICTORS_LISTED = 40;

function columnRow(column: ColumnDescription): Content[] {
  const [bars, values] = columnSummary(column);
  const shape = html`<span class="bars" aria-hidden="true">${bars}</span>`;
  return [column.name, column.type, formatCount(column.missing), shape, values];
}

export function dataSection(
  { model, train, test, notes }: Study,
  { leaders }: Findings,
  reading: readonly string[],
): Markup {
  const { response } = formulaColumns(model.formula);
  const inputs = model.inputs.map(({ name }) => name);
  const isCut = inputs.length > MOST_PREDICTORS_LISTED;
  const shown = isCut ? [...new Set([...leaders, ...inputs])].slice(0, MOST_PREDICTORS_LISTED) : inputs;
  const { columns } = describeTable(train.select([...new Set([...response, ...shown])]));
  return section(
    "The data",
    paragraph(
      `The models learned from ${counted(train.rowCount, "row")}, which are described here. `,
      `Another ${formatCount(test.rowCount)} were set aside first, and played no part in choosing a model. `,
      html`The formula <code>${model.formula}</code> gives ${counted(inputs.length, "predictor")}`,
      isCut ? `, of which ${MOST_PREDICTORS_LISTED} are listed.` : ".",
    ),
    grid("Columns", ["Column", "Type", "Missing", "Shape", "Values"], columns.map(columnRow), "llrll"),
    bullets([...new Set([...reading, ...notes])]),
    figure(html`${named(response[0])} in the training rows.`, () =>
      histogram(train, { x: response[0], ...HALF_WIDTH, height: 220 }),
    ),
  );
}
