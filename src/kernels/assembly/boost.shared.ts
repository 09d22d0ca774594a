export { computeGradients, softmax } from "./boost/gradients";
// Exported only so that they are not inlined, which would leave their loops short of registers.
export { accumulate, accumulateWide, addToColumns, carry, gather, merge, setScales, unpack } from "./boost/histograms";
export { addToRows, assignBins, partition, partitionWide, prepareShuffles, resetRows } from "./boost/rows";
export { beginSearch, offerSplit, searchThresholds, setRules } from "./boost/splits";
