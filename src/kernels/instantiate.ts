/** A compiled SIMD kernel. It has no data of its own: its caller lays out the whole memory. */
export interface Kernel {
  readonly binary: string;
  readonly shared: boolean;
}

const PAGE_BYTES = 65536;
const MOST_PAGES = 65536;
const MOST_SPARE_BYTES = 2 ** 23;
const spares = new WeakMap<Kernel, WebAssembly.Memory>();
const modules = new WeakMap<Kernel, WebAssembly.Module>();

/** Memory whose first `bytes` are zero, of the kind that the kernel was compiled for. */
export function kernelMemory(kernel: Kernel, bytes: number): WebAssembly.Memory {
  const initial = Math.max(1, Math.ceil(bytes / PAGE_BYTES));
  const spare = spares.get(kernel);
  if (spare !== undefined && spare.buffer.byteLength >= initial * PAGE_BYTES) {
    spares.delete(kernel);
    new Uint8Array(spare.buffer).fill(0, 0, initial * PAGE_BYTES);
    return spare;
  }
  return new WebAssembly.Memory(
    kernel.shared ? { initial, maximum: Math.min(initial, MOST_PAGES), shared: true } : { initial },
  );
}

/**
 * Offers memory that nothing will use again to the next `kernelMemory`. Chromium allows a page and all its workers
 * about 120 memories, and one thread cannot collect another's garbage, so whatever runs in every fold should call this.
 */
export function releaseMemory(kernel: Kernel, memory: WebAssembly.Memory): void {
  if (memory.buffer.byteLength <= MOST_SPARE_BYTES) spares.set(kernel, memory);
}

/** The kernel's functions, working on `memory`. Their pointers are byte offsets into it. */
export function instantiate<Functions>(kernel: Kernel, memory: WebAssembly.Memory): Functions {
  let module = modules.get(kernel);
  if (module === undefined) {
    module = new WebAssembly.Module(Uint8Array.from(atob(kernel.binary), (character) => character.charCodeAt(0)));
    modules.set(kernel, module);
  }
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Functions;
}
