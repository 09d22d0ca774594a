// Compiles each file of src/kernels/assembly to WebAssembly and embeds it in a module of src/kernels/embedded,
// so that a page fetches only the kernels that it uses. src/kernels/compiled.ts lists them.
// `cross-product.ts` becomes `crossProductKernel`. A name ending in `.shared.ts` gets memory that threads can share.
// Subfolders hold code that kernels import.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = "src/kernels/assembly";
const embedded = "src/kernels/embedded";
const output = "src/kernels/compiled.ts";
const flags = "-O3 --noAssert --runtime stub --importMemory --noExportMemory --enable simd --use abort=".split(" ");
const sharedFlags = "--enable threads --sharedMemory --maximumMemory 65536".split(" ");

async function compile(file: string): Promise<string> {
  const { main } = await import("assemblyscript/asc");
  const shared = file.endsWith(".shared.ts");
  let binary = "";
  const { error, stderr } = await main(
    [`${folder}/${file}`, "-o", "kernel.wasm", ...flags, ...(shared ? sharedFlags : [])],
    {
      writeFile: (_name: string, contents: Uint8Array | string): void => {
        binary = Buffer.from(contents).toString("base64");
      },
    },
  );
  if (error) throw new Error(`${file} does not compile:\n${stderr}`);
  const name = file.split(".")[0].replace(/-(.)/g, (_dash: string, letter: string) => letter.toUpperCase());
  return `import type { Kernel } from "../instantiate.ts";\nexport const ${name}Kernel: Kernel = { shared: ${shared}, binary: "${binary}" };\n`;
}

const sources = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .sort();
const digest = createHash("sha256").update([...flags, ...sharedFlags].join());
for (const file of sources) digest.update(file).update(readFileSync(`${folder}/${file}`));
const header = `// Generated from sources ${digest.digest("hex")}\n`;

if (!existsSync(embedded) || !existsSync(output) || !readFileSync(output, "utf8").startsWith(header)) {
  const kernels = sources.filter((file) => !/[\\/]/.test(file));
  mkdirSync(embedded, { recursive: true });
  for (const file of kernels) writeFileSync(`${embedded}/${file}`, await compile(file));
  writeFileSync(output, header + kernels.map((file) => `export * from "./embedded/${file}";\n`).join(""));
}
