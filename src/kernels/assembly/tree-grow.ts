// The loops of src/models/tree/grow, over one memory that its arena lays out.
export { layOut } from "./tree-grow/layout";
export { countSide, divide, moveRows, splitLists } from "./tree-grow/rows";
export { sort } from "./tree-grow/sort";
export { describe, searchTallies } from "./tree-grow/variance";
