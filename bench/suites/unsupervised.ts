import { hierarchical, kMeans, type Linkage, principalComponents, random, type Table, table } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";

/** Overlapping normal clouds around twelve centres. */
function clouds(rows: number, columns: number): Table {
  const stream = random(1);
  const column = (): Float64Array => {
    const centers = stream.normal(12);
    return new Float64Array(rows).map((_zero, row) => centers[row % 12] + stream.normal());
  };
  const order = stream.sample(rows);
  return table(Object.fromEntries(Array.from({ length: columns }, (_, index) => [`x${index + 1}`, column()]))).take(
    order,
  );
}

function peers(settings: Record<string, unknown>): Peer[] {
  return [
    { name: "scikit-learn", script: "unsupervised.py", settings },
    { name: "R", script: "unsupervised.R", settings },
  ];
}

function components(rows: number, columns: number): Case {
  return benchmark({
    name: `principal components, ${rows} × ${columns}`,
    target: 1,
    data: () => clouds(rows, columns),
    run: (data) => principalComponents(data),
    score: (result) => result.components[0].standardDeviation,
    peers: peers({ job: "components" }),
  });
}

/** Without restarts, all start from the first k rows. Each run goes on until no row moves. */
function means(rows: number, columns: number, k: number, restarts?: number): Case {
  return benchmark({
    name: `k-means, ${rows} × ${columns}, k = ${k}, ${restarts ? `${restarts} restarts` : "given centres"}`,
    target: 1,
    data: () => clouds(rows, columns),
    prepare: (data) =>
      data
        .take([...Array(k).keys()])
        .toObjects()
        .map((row) => Object.values(row) as number[]),
    run: (data, centers) => kMeans(data, { threads: THREADS, ...(restarts ? { k, restarts } : { centers }) }),
    score: (result) => result.sumOfSquares.within / rows,
    peers: peers({ job: "means", k, restarts: restarts ?? 0 }),
  });
}

function tree(rows: number, columns: number, linkage: Linkage): Case {
  return benchmark({
    name: `hierarchical, ${rows} × ${columns}, ${linkage}`,
    target: 1,
    data: () => clouds(rows, columns),
    run: (data) => hierarchical(data, { linkage }),
    score: (result) => result.merges[rows - 2].height,
    peers: peers({ job: "tree", linkage }),
  });
}

export const cases: Case[] = [
  components(100_000, 30),
  components(5000, 300),
  components(200, 5000),
  means(100_000, 20, 10),
  means(20_000, 50, 40),
  means(50_000, 10, 8, 10),
  tree(5000, 10, "single"),
  tree(5000, 10, "complete"),
  tree(3000, 50, "average"),
  tree(5000, 10, "ward"),
];
