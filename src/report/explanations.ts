import { counted, FoldwiseError, formatCount } from "../common/index.ts";
import type { PermutationImportance } from "../explain/index.ts";
import { dependencePlot, importancePlot, treePlot } from "../plot/index.ts";
import type { Study } from "../study/index.ts";
import { responseName } from "./answer.ts";
import { FULL_WIDTH, figure, gallery, HALF_WIDTH, wideFigure } from "./figures.ts";
import type { Findings } from "./findings.ts";
import { type Content, html, type Markup, paragraph, scrollable, section } from "./html.ts";
import { named } from "./words.ts";

const MOST_COLUMNS_DRAWN = 15;
const MOST_SUMMARY_LINES = 150;

function importanceFigure({ model }: Study, importance: PermutationImportance): Markup {
  const columns = importance.columns.slice(0, MOST_COLUMNS_DRAWN);
  const caption = [
    `How much worse the predictions of ${counted(importance.rowCount, "test row")} get when one column is shuffled.`,
    columns.length < model.inputs.length && ` The first ${columns.length} of ${formatCount(model.inputs.length)}.`,
  ];
  return figure(caption, () => importancePlot({ ...importance, columns }, HALF_WIDTH));
}

function dependenceFigures(study: Study, { curves }: Findings): Content {
  const options = { ...HALF_WIDTH, response: responseName(study) };
  return curves.map((curve) =>
    figure(html`The average prediction as ${named(curve.columns[0])} alone is changed.`, () =>
      dependencePlot(curve, options),
    ),
  );
}

function modelSummary({ model }: Study): Markup {
  const lines = String(model).split("\n");
  const rest = lines.splice(MOST_SUMMARY_LINES);
  if (rest.length > 0) lines.push(`… and ${counted(rest.length, "more line")}`);
  const summary = scrollable("Summary of the model", html`<pre>${lines.join("\n")}</pre>`);
  return html`<details><summary>The model's own summary</summary>${summary}</details>\n`;
}

export function explanationsSection(study: Study, findings: Findings): Markup {
  const { model } = study;
  const { importance } = findings;
  const heading = "What the model relies on";
  if (model.family === "baseline") return section(heading, paragraph("The baseline uses none of the predictors."));
  return section(
    heading,
    importance instanceof FoldwiseError
      ? paragraph("The columns could not be ranked. ", importance.message)
      : [
          paragraph(
            "Columns that carry the same information share the credit, so each may look less useful than it is.",
          ),
          gallery(importanceFigure(study, importance), dependenceFigures(study, findings)),
        ],
    "nodes" in model &&
      wideFigure("A row starts at the top of the tree, and follows its answers down.", () =>
        treePlot(model, FULL_WIDTH),
      ),
    modelSummary(study),
  );
}
