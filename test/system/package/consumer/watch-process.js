import { Worker } from "node:worker_threads";
import { watchReply } from "./watch.js";

const { on } = Worker.prototype;
Worker.prototype.on = function (event, listener) {
  if (event === "message") on.call(this, event, watchReply);
  return on.call(this, event, listener);
};
