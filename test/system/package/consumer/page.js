import { mainJob } from "./job.js";
import { watchReply } from "./watch.js";

globalThis.Worker = class extends Worker {
  constructor(url, options) {
    super(url, options);
    this.addEventListener("message", ({ data }) => watchReply(data));
  }
};

globalThis.outcome = mainJob("/auto.csv");
