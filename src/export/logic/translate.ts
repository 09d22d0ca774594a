import { FoldwiseError, formatCount, quote } from "../../common/index.ts";
import { coreOf, type Model, type Pipeline } from "../../learner/index.ts";
import type { Label } from "../../table/index.ts";
import { among, type Branch, type Code, choice, constant, operation, type Reference, typeOf } from "../code.ts";
import { Definitions, type Program } from "../program.ts";
import { arithmetic } from "./arithmetic.ts";
import { type Translation, translations } from "./families.ts";
import { defineFeatures, type Features } from "./features.ts";
import { unseenText } from "./levels.ts";

export interface Request {
  readonly probabilities?: boolean;
  readonly keep?: readonly string[];
  readonly unseen?: "error" | "note";
}

/** Where the code is going, and how many tree nodes, coefficients and loadings that can take. */
export interface Capacity {
  readonly name: string;
  readonly largestModel: number;
}

function translationFor({ family, record }: Model, { name, largestModel }: Capacity): Translation {
  const all = translations();
  const translation = all.get(family);
  if (!translation) {
    throw new FoldwiseError(
      "unsupported",
      `A model of kind ${quote(family)} cannot be exported. These can: ${[...all.keys()].join(", ")}.`,
    );
  }
  const size = record.pipeline.steps.reduce(
    (count, { projection }) => count + (projection?.loadings.length ?? 0),
    translation.size(record.state),
  );
  if (size <= largestModel) return translation;
  throw new FoldwiseError(
    "limit-exceeded",
    `This ${family} model has ${formatCount(size)} nodes or coefficients, and the limit for ${name} is ${formatCount(largestModel)}. Fit fewer or smaller trees, or fewer terms.`,
  );
}

/** The first of the most probable classes. */
function likeliestClass(
  definitions: Definitions,
  probabilities: readonly Reference[],
  classes: readonly Label[],
): Code {
  const best = definitions.define("largest probability", { op: "largest", operands: probabilities });
  return choice(
    classes.map((label, at) => [operation(probabilities[at], ">=", best), { op: "class", label }]),
    { op: "class", label: null },
  );
}

function predictionOf(definitions: Definitions, outputs: Code[], { target, inverse }: Pipeline): [Code, Reference[]] {
  const [first] = outputs;
  if (inverse) {
    const transformed = definitions.define(target.name, first);
    return [arithmetic(definitions, inverse, () => transformed), []];
  }
  if (target.task === "regression" || typeOf(first) === "class") return [first, []];
  definitions.begin("Probabilities, and the most probable class");
  const probabilities = outputs.map((code, at) => definitions.define(`probability ${target.classes[at]}`, code));
  return [likeliestClass(definitions, probabilities, target.classes), probabilities];
}

/** The prediction, unless the row has an unseen level. */
function refusingUnseen(
  definitions: Definitions,
  prediction: Reference,
  { layout, values, given }: Features,
): Reference {
  const refusals = layout.features.flatMap((feature, at): Branch[] => {
    if (feature.kind === "numeric") return [];
    const message = `The model has not seen this level of ${quote(feature.variable)}: `;
    const failure: Code = { op: "failure", message, subject: given.get(feature.variable) ?? values[at] };
    return [[choice([[among(values[at], [unseenText(feature)]), failure]], constant(false)), prediction]];
  });
  return definitions.define("checked prediction", choice(refusals, prediction));
}

/** All that a model does to a row, from reading it to the prediction. */
export function translate(model: Model, request: Request, capacity: Capacity): Program {
  const { fit } = coreOf(model);
  const { pipeline, spec } = model.record;
  const translation = translationFor(model, capacity);
  const wantsProbabilities = request.probabilities ?? false;
  if (wantsProbabilities && model.task === "regression") {
    throw new FoldwiseError("unsupported", `A regression of ${model.response} has no probabilities to export.`);
  }
  const definitions = new Definitions();
  definitions.begin("The predictors");
  const copies = [...new Set(request.keep)].map((name) => ({
    name,
    value: definitions.define(`${name} kept`, { op: "copy", name }),
  }));
  const features = defineFeatures(definitions, pipeline);
  definitions.begin(`The ${model.family} model`);
  const outputs = translation.outputs(fit, { definitions, features, wantsProbabilities });
  const [code, shares] = predictionOf(definitions, outputs, pipeline);
  let prediction = definitions.define("prediction", code);
  if ((request.unseen ?? spec.options.unseen) === "error")
    prediction = refusingUnseen(definitions, prediction, features);
  const probabilities = wantsProbabilities ? shares : [];
  return {
    heading: [
      `Exported by Foldwise: ${model.family}, fitted on ${formatCount(model.rowCount)} rows.`,
      `Formula: ${model.formula}`,
    ],
    inputs: model.inputs,
    classes: model.classes,
    sections: definitions.neededFor([...copies.map(({ value }) => value), prediction, ...probabilities]),
    copies,
    prediction,
    probabilities,
  };
}
