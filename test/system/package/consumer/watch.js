/** A pool that cannot start a thread still gives the right results, so its work is watched from outside. */
export const seen = { usedThread: false, usedKernel: false };

export function watchReply(reply) {
  if (reply?.type === "output") seen.usedThread = true;
}

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    if (imports?.env?.memory) seen.usedKernel = true;
  }
};
