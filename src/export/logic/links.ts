import type { Target } from "../../learner/index.ts";
import type { LinearPredictor, LinkName } from "../../models/linear-predictor/index.ts";
import { type Code, call, choice, operation, polynomial, type Reference, sum } from "../code.ts";
import type { Definitions } from "../program.ts";

// The normal tail beyond z is exp(−z²/2) times the ratio of these polynomials (Hart et al., 1968, Computer Approximations).
const TAIL_NUMERATOR = [
  220.206867912376, 221.213596169931, 112.079291497871, 33.912866078383, 6.37396220353165, 0.700383064443688,
  0.0352624965998911,
];
const TAIL_DENOMINATOR = [
  440.413735824752, 793.826512519948, 637.333633378831, 296.564248779674, 86.7807322029461, 16.064177579207,
  1.75566716318264, 0.0883883476483184,
];
/** The tail beyond this is too small for a double. */
const FARTHEST_TAIL = 40;

function normalProbability(definitions: Definitions, score: Reference): Code {
  const distance = definitions.define("distance", call("pmin", call("abs", score), FARTHEST_TAIL));
  const exponent = definitions.define("exponent", operation(operation(-0.5, "*", distance), "*", distance));
  const ratio = operation(polynomial(TAIL_NUMERATOR, distance), "/", polynomial(TAIL_DENOMINATOR, distance));
  const tail = definitions.define("tail", operation(call("exp", exponent), "*", ratio));
  return choice([[operation(score, ">", 0), operation(1, "-", tail)]], tail);
}

const MEANS: Record<LinkName, (score: Reference, definitions: Definitions) => Code> = {
  identity: (score) => score,
  log: (score) => call("exp", score),
  inverse: (score) => call("divide", 1, score),
  logit: (score) => operation(1, "/", operation(1, "+", call("exp", call("negate", score)))),
  probit: (score, definitions) => normalProbability(definitions, score),
  cloglog: (score, definitions) =>
    call("negate", call("expm1", call("negate", definitions.define("hazard", call("exp", score))))),
};

function softmax(definitions: Definitions, scores: readonly Reference[], { classes }: Target): Code[] {
  const largest = definitions.define("largest score", { op: "largest", operands: scores });
  const odds = scores.map((score, at) =>
    definitions.define(`odds ${classes[at]}`, call("exp", operation(score, "-", largest))),
  );
  const total = definitions.define("total odds", sum(odds));
  return odds.map((value) => operation(value, "/", total));
}

/** From the scores to the mean on the formula's scale, or to each class's probability. */
export function throughLink(
  definitions: Definitions,
  link: LinearPredictor["link"],
  codes: readonly Code[],
  target: Target,
): Code[] {
  const scores = codes.map((code, at) =>
    definitions.define(link === "softmax" ? `score ${target.classes[at]}` : "score", code),
  );
  if (link === "softmax") return softmax(definitions, scores, target);
  const mean = MEANS[link](scores[0], definitions);
  if (target.task === "regression") return [mean];
  let chance = definitions.define("chance", mean);
  if (link === "identity" || link === "log" || link === "inverse") {
    const bounded = choice(
      [
        [operation(chance, "<", 0), 0],
        [operation(chance, ">", 1), 1],
      ],
      chance,
    );
    chance = definitions.define("bounded chance", bounded);
  }
  return target.classes.map((_, at) => (at === target.positive ? chance : operation(1, "-", chance)));
}
