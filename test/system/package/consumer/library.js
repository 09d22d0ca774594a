import "./watch-process.js";
import { mainJob } from "./job.js";

console.log(JSON.stringify(await mainJob("public/auto.csv")));
