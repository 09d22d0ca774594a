/** A compiled SIMD kernel. It has no data of its own: its caller lays out the whole memory. */
export interface Kernel {
  readonly binary: string;
  readonly shared: boolean;
}

const PAGE_BYTES = 65536;
const MOST_PAGES = 65536;
const modules = new WeakMap<Kernel, WebAssembly.Module>();

/** Zeroed memory of at least `bytes`, of the kind that the kernel was compiled for. */
export function kernelMemory(kernel: Kernel, bytes: number): WebAssembly.Memory {
  const initial = Math.max(1, Math.ceil(bytes / PAGE_BYTES));
  return new WebAssembly.Memory(
    kernel.shared ? { initial, maximum: Math.min(initial, MOST_PAGES), shared: true } : { initial },
  );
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
