import { writeFileSync } from "node:fs";
import process from "node:process";
import { isMainThread } from "node:worker_threads";
import { seen } from "./watch.js";
import "./watch-process.js";

if (isMainThread) process.on("exit", () => writeFileSync(process.env.SEEN_FILE, JSON.stringify(seen)));
