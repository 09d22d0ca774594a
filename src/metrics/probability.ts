import { meanOverRows, type Scored } from "./scored.ts";

/** Probabilities count as at least 2⁻⁵², so one confident mistake costs 36 and not infinity. */
export function logLoss(scored: Scored): number {
  const { actual, probabilities, classes } = scored;
  if (probabilities === undefined) return NaN;
  return meanOverRows(scored, (row) => {
    return -Math.log(Math.max(probabilities[row * classes.length + actual[row]], Number.EPSILON));
  });
}

/** Squared error summed over the classes. With two, whose errors are equal, only one counts. */
export function brierScore(scored: Scored): number {
  const { actual, probabilities, classes } = scored;
  if (probabilities === undefined) return NaN;
  const summed = meanOverRows(scored, (row) => {
    let squares = 0;
    for (let position = 0; position < classes.length; position++) {
      squares += (probabilities[row * classes.length + position] - Number(actual[row] === position)) ** 2;
    }
    return squares;
  });
  return classes.length === 2 ? summed / 2 : summed;
}
