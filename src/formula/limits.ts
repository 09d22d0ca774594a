/** Characters in a formula. */
export const LONGEST_FORMULA = 1_000_000;
/** Brackets, calls, signs and powers inside one another. */
export const DEEPEST_NESTING = 50;
/** Terms, or design columns, beyond one for each predictor. */
export const MOST_ADDED_COLUMNS = 20_000;
/** The degree of a polynomial, the variables of a `polym` or an interaction, and the columns of a spline. */
export const HIGHEST_DEGREE = 100;
/** Numbers held at once by a design matrix, or by the columns that a formula computes. */
export const MOST_CELLS = 2 ** 29;
