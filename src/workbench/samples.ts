/** The tables of data/ that the page offers, each with its usual response. */
export const SAMPLES = [
  { label: "Penguins", file: "penguins.csv", response: "species" },
  { label: "Cars", file: "auto.csv", response: "mpg" },
  { label: "Wine", file: "wine.csv", response: "cultivar" },
  { label: "Breast cancer", file: "breast-cancer.csv", response: "diagnosis" },
] as const;
