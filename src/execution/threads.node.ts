import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import type { Reply, Request, Thread, ThreadPlatform } from "./thread.ts";

export const platform: ThreadPlatform = {
  cores: availableParallelism,

  spawn(onReply: (reply: Reply) => void, onDeath: (cause: string) => void): Thread {
    // The program's own flags, such as --input-type or a loader, are not meant for our threads.
    const worker = new Worker(createRequire(import.meta.url).resolve("#worker"), { execArgv: [] });
    worker.on("message", onReply);
    worker.on("messageerror", (error) => onDeath(error.message));
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", (code) => onDeath(`it exited with code ${code}`));
    return {
      post: (request) => worker.postMessage(request),
      hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  },

  connect(onRequest: (request: Request) => void): (reply: Reply) => void {
    parentPort?.on("message", onRequest);
    return (reply) => parentPort?.postMessage(reply);
  },

  nextTurn: () => new Promise((resolve) => setImmediate(resolve)),
};
