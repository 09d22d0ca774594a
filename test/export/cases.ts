// Models on which exported code must agree with `predict`, in either language.
import {
  baseline,
  boost,
  dropNearConstant,
  elasticNet,
  forest,
  glm,
  impute,
  lasso,
  lda,
  linear,
  logistic,
  lumpRare,
  pca,
  random,
  readTable,
  rebalance,
  ridge,
  selectBest,
  standardize,
  tree,
  tuned,
} from "../../src/index.ts";

const DAY = 86_400_000;
const CITIES = ["Lyon", "New York", "Zürich", "Aa", "aa", "O'Fallon"];
const stream = random(7);
const uniform = () => stream.uniform();

/** Every type of column, each with gaps. */
export const mixed = Array.from({ length: 400 }, (_, row) => {
  const [x, z, city, flag, day] = [
    uniform() * 10,
    uniform() * 4 - 2,
    Math.floor(uniform() ** 2 * 6),
    uniform() > 0.5,
    Math.floor(uniform() * 40),
  ];
  const signal = x / 3 + z * (city % 3) + Number(flag) + day / 30 + uniform();
  const sometimes = (value) => (uniform() < 0.06 ? null : value);
  return {
    x: sometimes(x),
    z: sometimes(z),
    near: sometimes(Math.round(10 * (x + uniform() * 3)) / 10),
    size: sometimes(1 + (row % 4)),
    city: sometimes(CITIES[city]),
    region: sometimes(["north", "south", "east"][(city + Number(uniform() < 0.1)) % 3]),
    flag: sometimes(flag),
    day: sometimes(new Date((19_000 + day) * DAY + (row % 3) * 3_600_123)),
    week: new Date((19_000 + 7 * (row % 5)) * DAY),
    exposure: 1 + (row % 7),
    y: 6 + signal,
    count: Math.floor(Math.exp(signal / 3)),
    yes: signal + 6 * uniform() > 6,
    grade: ["low", "mid", "top"][Math.max(0, Math.min(2, Math.floor((signal + 3 * uniform()) / 3.5)))],
  };
});

const NAMES = [
  'it\'s "a"; DROP TABLE input; --',
  "__proto__",
  `line\nbreak */ \${x} \`\\`,
  "constructor",
  "class",
  "größe 体重",
  "prediction",
];
const LEVELS = [
  "'); DROP TABLE input; --",
  "__proto__",
  "back\\slash\\'\"",
  "two\r\nlines\u2028*/",
  "(unseen)",
  `</script>\${x}\`😀`,
];
const HOSTILE_CLASSES = ["__proto__", 'it\'s "so"\n-- \\', "constructor"];

const hostile = Array.from({ length: 300 }, (_, row) => {
  const cells = NAMES.map((_name, at) => (at % 2 === 0 ? uniform() : LEVELS[Math.floor(uniform() * 6)]));
  const signal = cells.reduce((sum, cell) => sum + (typeof cell === "number" ? cell : LEVELS.indexOf(cell) / 5), 0);
  return Object.fromEntries([
    ...NAMES.map((name, at) => [name, cells[at]]),
    ["y\n*/", HOSTILE_CLASSES[(Math.floor(signal) + Number(row % 4 === 0)) % 3]],
  ]);
});
const hostileFormula = { response: "y\n*/", predictors: NAMES };

const coded = await readTable(
  new TextEncoder().encode(
    `x,land,y\n${mixed.map(({ x, y }, row) => `${x ?? -999},${["US", "NA", "DE", "unknown"][row % 4]},${y}`).join("\n")}`,
  ),
  { missing: ["-999", "unknown"] },
);

const ALL = "x + z + near + size + city + region + flag + day";
const EXPRESSIONS = [
  ...[
    "log(x)",
    "log2(size)",
    "floor(log2(x))",
    "floor(log10(x))",
    "log1p(z)",
    "expm1(z)",
    "exp(-x)",
    "sqrt(z)",
    "abs(z)",
    "sin(x)",
    "cos(z)",
    "ceiling(z)",
  ],
  ...[
    "I(x / z)",
    "I(1 / z > 2)",
    "I(x %% 3)",
    "I(z %% size)",
    "I(x %/% z)",
    "I(z^2)",
    "I(z^3)",
    "I(z^-1)",
    "I(z^size)",
    "I(2^z)",
    "I(z^0.5)",
    "I(x^z)",
  ],
  ...[
    "pmin(x, 5)",
    "pmax(log(x), z)",
    "pmax(x - x, -1)",
    "scale(x)",
    "I(-z - -x)",
    "I(x - (z - near))",
    "I(x / (2 * size))",
    "I(x * (1 / 4))",
  ],
  ...[
    "I(x > 3 & z < 0)",
    "I(x > 3 | z <= 0)",
    "I(!flag)",
    "I(size == 2)",
    "I(size != 2)",
    "I(size >= 2 & 1)",
    'I(city == "Lyon")',
    'I(city != "aa")',
  ],
];
const RESPONSES = [
  "log(y)",
  "log1p(y)",
  "sqrt(y)",
  "log10(y)",
  "log2(y + 1)",
  "I(1 / y)",
  "I(y^3)",
  "scale(y)",
  "exp(y / 9)",
  "I(3 - y)",
];

const on = (learner, data = mixed) => ({ learner, data });

export const cases = {
  linear: on(linear(`y ~ ${ALL}`)),
  "no predictors": on(linear("y ~ 1")),
  "interactions without an intercept": on(linear("y ~ 0 + city * x + region:flag + z:near")),
  "aliased columns": on(linear("y ~ x + I(2 * x) + z")),
  "factors of numbers and dates": on(linear("y ~ factor(size) + factor(week) + factor(x > 4) + factor(floor(z))")),
  bases: on(
    linear("y ~ poly(x, 4) + ns(z, df = 4):flag + poly(near, 3, raw = TRUE) + polym(size, log(x), degree = 2)"),
  ),
  ...Object.fromEntries(
    EXPRESSIONS.map((term) => [
      term,
      on(
        linear(`y ~ exposure + ${term}`),
        mixed.filter(({ z }) => !/log1p|sqrt|0\.5/.test(term) || z > 0),
      ),
    ]),
  ),
  ...Object.fromEntries(RESPONSES.map((response) => [`response ${response}`, on(linear(`${response} ~ x + z`))])),
  "imputing and scaling": on(linear(`y ~ ${ALL}`, { steps: [impute({ indicators: true }), standardize()] })),
  "other steps": on(
    linear(`y ~ ${ALL}`, {
      steps: [lumpRare({ minShare: 0.13 }), dropNearConstant(), impute(), pca({ count: 3 }), selectBest({ count: 5 })],
    }),
  ),
  "own codes for missing": on(linear("y ~ x + land", { steps: [impute()] }), coded),
  logistic: on(logistic(`yes ~ ${ALL}`, { positive: false })),
  rebalanced: on(logistic("yes ~ x + city", { steps: [rebalance({ method: "down" })] })),
  probit: on(glm("yes ~ x + z", { family: "binomial", link: "probit" })),
  cloglog: on(glm("yes ~ x + z", { family: "binomial", link: "cloglog" })),
  poisson: on(glm("count ~ x + city + offset(log(exposure)) + offset(z)", { family: "poisson" })),
  gamma: on(glm("y ~ x + flag", { family: "gamma" })),
  multinomial: on(logistic(`grade ~ ${ALL}`)),
  "numbers as classes": on(logistic("factor(size) ~ x + z")),
  lda: on(lda("grade ~ x + z + region")),
  "lasso that drops predictors": on(lasso(`y ~ ${ALL}`, { lambda: 0.4 })),
  "tuned ridge": on(ridge("yes ~ x + z + city")),
  "multinomial elastic net": on(elasticNet(`grade ~ ${ALL}`, { lambda: 0.03, alpha: 0.5 })),
  baseline: on(baseline("grade ~ x")),
  "regression tree": on(tree(`log(y) ~ ${ALL}`, { cp: 0.001 })),
  "classification tree": on(tree(`grade ~ ${ALL}`, { cp: 0, minSplit: 6 })),
  "tree that stops": on(tree(`grade ~ ${ALL}`, { cp: 0, missing: "stop", surrogates: 1 })),
  "tree without surrogates": on(tree(`y ~ ${ALL}`, { cp: 0.001, missing: "stop", surrogates: 0 })),
  "tuned tree on a basis": on(tuned(tree("y ~ poly(x, 3) + ns(z, df = 3) + city"))),
  stump: on(tree("yes ~ x", { cp: 1 })),
  "regression forest": on(forest(`y ~ ${ALL}`, { trees: 8 })),
  "forest with tied votes": on(forest(`yes ~ ${ALL}`, { trees: 4 })),
  "forest of three classes": on(forest(`grade ~ ${ALL}`, { trees: 6 })),
  "forest of stumps": on(forest("count ~ x", { trees: 3, minSplit: 1000 })),
  boost: on(boost(`y ~ ${ALL}`, { trees: 12 })),
  "boosted counts": on(boost("count ~ x + city + offset(z)", { trees: 8, loss: "poisson" })),
  "boosted two classes": on(boost(`yes ~ ${ALL}`, { trees: 8, positive: false })),
  "boosted three classes": on(boost(`grade ~ ${ALL}`, { trees: 6 })),
  "names full of quotes, linear": on(logistic(hostileFormula), hostile),
  "names full of quotes, tree": on(tree(hostileFormula, { cp: 0 }), hostile),
  "names full of quotes, forest": on(forest(hostileFormula, { trees: 3 }), hostile),
};

const wide = (width, rows) =>
  Array.from({ length: rows }, () =>
    Object.fromEntries([
      ["y", uniform()],
      ...Array.from({ length: width }, (_, at) => [`x${at}`, at < 600 ? uniform() : uniform() > 0.5]),
    ]),
  );
export const sumOf = (count) => Array.from({ length: count }, (_, at) => (at % 2 ? "x" : "z")).join(" + ");
const chain = Array.from({ length: 1200 }, (_, x) => ({ x, y: x % 2 === 0 }));
const manyLevels = Array.from({ length: 3000 }, (_, row) => ({
  code: `level ${row % 1500}`,
  x: uniform(),
  y: uniform(),
  label: `class ${row % 130}`,
}));

/** Written in the plain way, each of these would pass some engine's limit on nesting, columns or arguments. */
export const largeCases = {
  "a tree over 1,000 deep": on(tree("y ~ x", { cp: 0, minSplit: 2, minLeaf: 1 }), chain),
  "2,100 voting trees": on(forest("grade ~ x + city", { trees: 2100, maxDepth: 2 })),
  "2,600 boosted trees": on(boost("y ~ x + z", { trees: 2600, leaves: 2 })),
  "nearly 200 steps": on(linear(`y ~ I(${sumOf(2100)})`)),
  "1,200 predictors": on(ridge("y ~ .", { lambda: 1, steps: [standardize()] }), wide(1200, 12)),
  "1,500 levels": on(ridge("y ~ code", { lambda: 1 }), manyLevels),
  "thousands of splits on levels": on(forest("x ~ label", { trees: 20 }), manyLevels),
  "130 classes": on(lda("label ~ x + y"), manyLevels),
};

export const tooWide = on(ridge("y ~ .", { lambda: 1 }), wide(2001, 24));
