export { computeGradients, softmax } from "./boost/gradients";
export { accumulate, accumulateWide, clear, merge, setScales, unpack } from "./boost/histograms";
export { addToRows, assignBins, partition, partitionWide, resetRows } from "./boost/rows";
export { beginSearch, offerSplit, searchThresholds, setRules } from "./boost/splits";
