import * as v from "valibot";
import manifest from "../../package.json" with { type: "json" };
import { checkOptions, counted, FoldwiseError, type OptionSchemas } from "../common/index.ts";
import type { Study } from "../study/index.ts";
import { answerSection, responseName } from "./answer.ts";
import { comparisonSection, tuningSection } from "./choice.ts";
import { commandFor, publicSource, type StudyOrigin } from "./command.ts";
import { dataSection } from "./data.ts";
import { explanationsSection } from "./explanations.ts";
import { findingsOf } from "./findings.ts";
import { html, Markup, paragraph, section } from "./html.ts";
import { resultsSection } from "./results.ts";
import { STYLE } from "./style.ts";

/** The options of `report`. */
export interface ReportOptions {
  /** The heading. Default: "Predicting" and the response. */
  readonly title?: string;
  /** How the study was started. With it, the page shows the command that repeats the study. */
  readonly origin?: StudyOrigin;
  /** Remarks on the data, such as the reader's `table.notes`. */
  readonly notes?: readonly string[];
}

function optionSchemas(): OptionSchemas<ReportOptions> {
  const options = v.optional(v.looseObject({}, "an object of options"));
  const expected = "{ source, read, options }, where source is a path";
  return {
    title: v.string("text"),
    origin: v.strictObject({ source: v.string(expected), read: options, options }, expected),
    notes: v.array(v.string("text"), "a list of texts"),
  };
}

function repeatSection(study: Study, origin: StudyOrigin | undefined): Markup {
  const command = origin && commandFor(study, origin);
  return section(
    "Reproduce it",
    paragraph(
      `Made by Foldwise ${manifest.version} with seed ${study.seed}. `,
      command ? "This command" : "A study of the same table with the same formula, options and seed",
      " gives the same figures, on any number of threads.",
    ),
    command && html`<pre class="command"><code>${command}</code></pre>\n`,
  );
}

/** A study as one self-contained HTML page, which opens with the answer in plain words and needs no script or network. */
export function report(study: Study, options?: ReportOptions): string {
  if (study?.kind !== "study") {
    throw new FoldwiseError("bad-option", "report needs the result of `await study(table, formula)`.");
  }
  const checked = checkOptions("report", optionSchemas(), options);
  const { title = `Predicting ${responseName(study)}`, origin, notes = [] } = checked;
  const findings = findingsOf(study);
  const size = counted(study.train.rowCount + study.test.rowCount, "row");
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="aside">A Foldwise report on ${size}${origin && origin.source !== "-" && ` of ${publicSource(origin.source)}`}</p>
${[
  answerSection(study, findings),
  dataSection(study, findings, notes),
  comparisonSection(study),
  tuningSection(study),
  resultsSection(study),
  explanationsSection(study, findings),
  repeatSection(study, origin),
]}</main>
</body>
</html>
`.source;
}
