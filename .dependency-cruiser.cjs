// Imports point down this list only. Folders on one line may use each other, but never in a circle.
const layers = [
  ["cli", "workbench"],
  ["report", "plot", "export", "storage", "queue"],
  ["study"],
  ["explain"],
  ["models", "unsupervised"],
  ["validation"],
  ["learner", "steps"],
  ["resampling", "metrics", "execution"],
  ["formula"],
  ["table"],
  ["math", "kernels"],
  ["common"],
];
const anyOf = (folders) => `^src/(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...layers.slice(1).map((folders, above) => ({
      name: `${folders[0]}-imports-upward`,
      severity: "error",
      from: { path: anyOf(folders) },
      to: { path: [anyOf(layers.slice(0, above + 1).flat()), "^src/index\\.ts$"] },
    })),
    {
      name: "unlisted-folder",
      severity: "error",
      from: {},
      to: { path: "^src/[^/]+/", pathNot: anyOf(layers.flat()) },
    },
    {
      name: "past-the-door",
      severity: "error",
      from: { path: "^src/(models/[^/]+|[^/]+)/" },
      to: { path: "^src/", pathNot: ["^src/$1/", "^src/(models/)?[^/]+/index\\.ts$", "^src/index\\.ts$"] },
    },
    {
      name: "node-only-code",
      severity: "error",
      from: { pathNot: ["\\.node\\.ts$", "^src/(cli|queue)/"] },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "circle",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(src/kernels/assembly|dist)/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["node", "import", "default"] },
  },
};
