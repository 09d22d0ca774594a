import type { Progress } from "../../execution/index.ts";
import type { Calls, Reply, Request } from "../protocol.ts";

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The page's handle on one worker. Stopping it ends whatever it is doing, and its threads with it. */
export class Engine {
  private readonly worker = new Worker("engine.js", { type: "module" });
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private ending: Error | undefined;

  constructor(onProgress?: (progress: Progress) => void) {
    this.worker.onmessage = ({ data: reply }: MessageEvent<Reply>): void => {
      if (reply.type === "progress") onProgress?.(reply.progress);
      else this.settle(reply);
    };
    this.worker.onerror = ({ message }): void => {
      this.stop(new Error(message ?? "The page could not load its worker. Check that its server is still running."));
    };
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.ending) return Promise.reject(this.ending);
    const request: Request = { id: ++this.lastId, name, parameters };
    return new Promise((resolve, reject) => {
      this.pending.set(request.id, { resolve, reject });
      this.worker.postMessage(request);
    });
  }

  stop(reason: Error = new DOMException("Stopped.", "AbortError")): void {
    this.ending ??= reason;
    this.worker.terminate();
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  private settle(reply: Exclude<Reply, { type: "progress" }>): void {
    const pending = this.pending.get(reply.id);
    this.pending.delete(reply.id);
    if (reply.type === "result") pending?.resolve(reply.result);
    else pending?.reject(new Error(reply.message));
  }
}
