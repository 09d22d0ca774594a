import type { Reply, Request, Thread, ThreadPlatform } from "./thread.ts";

export const platform: ThreadPlatform = {
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,

  spawn(onReply: (reply: Reply) => void, onDeath: (cause: string) => void): Thread {
    // Bundlers find the worker's file by exactly this expression.
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => onReply(event.data);
    worker.onmessageerror = () => onDeath("its reply could not be read");
    worker.onerror = (event) => onDeath(event.message ?? "its script did not load");
    return { post: (request) => worker.postMessage(request), hold: () => {}, stop: () => worker.terminate() };
  },

  connect(onRequest: (request: Request) => void): (reply: Reply) => void {
    self.onmessage = (event) => onRequest(event.data);
    return (reply) => self.postMessage(reply);
  },

  // A timer would wait 4 ms, and a second in a hidden tab.
  nextTurn: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        port1.close();
        resolve();
      };
      port2.postMessage(null);
    }),
};
