// How the winner was chosen, from the training rows alone.
import { counted, formatNumber } from "../common/index.ts";
import { formatInterval, formatLevel } from "../metrics/index.ts";
import { comparisonPlot, tuningPlot } from "../plot/index.ts";
import type { Study } from "../study/index.ts";
import { type Candidate, candidateText, type Standing, type Tuning } from "../validation/index.ts";
import { figure, HALF_WIDTH } from "./figures.ts";
import { bullets, type Content, grid, html, type Markup, paragraph, section } from "./html.ts";

const MOST_CHOICES_LISTED = 5;

function standingRow({ name, mean, se, difference }: Standing, place: number, level: number): Content[] {
  const gap = place === 0 ? [] : [formatNumber(difference.estimate, 3), formatInterval({ ...difference, level })];
  return [place === 0 ? html`<strong>${name}</strong>` : name, formatNumber(mean), formatNumber(se, 2), gap[0], gap[1]];
}

export function comparisonSection({ comparison }: Study): Markup {
  const { metric, direction, resampling, level, ranking, notes } = comparison;
  const headings = ["Model", metric, "Standard error", "From best", `${formatLevel(level)} interval`];
  return section(
    "The comparison",
    paragraph(
      `Each model was scored on training rows that it had not learned from, by ${resampling}. `,
      `A ${direction === "minimize" ? "lower" : "higher"} ${metric} is better. The baseline ignores the predictors. `,
      "Where the interval of a difference from the best includes 0, the difference may be chance.",
    ),
    grid(
      "Models",
      headings,
      ranking.map((standing, place) => standingRow(standing, place, level)),
    ),
    figure(`Each model's ${metric} on the held-out folds.`, () => comparisonPlot(comparison, HALF_WIDTH)),
    bullets(notes),
  );
}

function winnerTuning({ model }: Study): Content {
  const { tuning } = model as { tuning?: Tuning };
  if (tuning === undefined || tuning.candidates.length < 2) {
    return paragraph(`The winner, ${model.family}, was fitted without a search over its settings.`);
  }
  const { candidates, resampling, metric, options, notes } = tuning;
  return [
    paragraph(
      `For the winner, ${model.family}, ${counted(candidates.length, "setting")} were tried by ${resampling}. `,
      html`The choice was <code>${candidateText(options)}</code>.`,
    ),
    figure(`The ${metric} of each setting.`, () => tuningPlot(tuning, HALF_WIDTH)),
    bullets(notes),
  ];
}

function foldChoices({ name, result }: Standing): Content[] {
  const choices = new Set(result.folds.map(({ options = {} }) => candidateText(options as Candidate)).filter(Boolean));
  const shown = [...choices].slice(0, MOST_CHOICES_LISTED).join("; ");
  return shown ? [html`<strong>${name}</strong>: ${shown}${choices.size > MOST_CHOICES_LISTED && "; …"}`] : [];
}

export function tuningSection(study: Study): Markup {
  const choices = study.comparison.ranking.flatMap(foldChoices);
  const preface = "In the comparison, settings were chosen afresh inside each fold, so that tuning flatters no model:";
  return section("Tuning", winnerTuning(study), choices.length > 0 && [paragraph(preface), bullets(choices)]);
}
