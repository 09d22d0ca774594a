import { loadModel } from "foldwise";

globalThis.predict = async (bytes, rows) => [...(await loadModel(new Uint8Array(bytes))).predict(rows)];
