import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname, extname, join, sep } from "node:path";
import { checkValue, FoldwiseError, wholeNumber } from "../common/index.ts";
import { accessError } from "../table/index.ts";
import { print, type Terminal, tell } from "./terminal.ts";

type Site = ReadonlyMap<string, { readonly type: string; readonly body: Uint8Array }>;

const LOOPBACK = "127.0.0.1";
const TYPES = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".css", "text/css"],
  [".csv", "text/csv"],
]);

/** The page can reach this server alone, which accepts no data. The report and its pictures have inline styles. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // A large workbook is unzipped by a worker made from a blob, which inherits this policy.
  "worker-src 'self' blob:",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src data:",
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
];
const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  // Isolation lets the page's threads share memory.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-cache",
};

/** All files are read ahead, so no request ever names a path on the disk. */
async function loadSite(): Promise<Site> {
  const root = dirname(createRequire(import.meta.url).resolve("foldwise/package.json"));
  const folder = join(root, "dist", "workbench");
  const site = new Map();
  try {
    for (const name of await readdir(folder, { recursive: true })) {
      const type = TYPES.get(extname(name));
      if (type) site.set(`/${name.replaceAll(sep, "/")}`, { type, body: await readFile(join(folder, name)) });
    }
  } catch (error) {
    throw accessError("read", folder, error);
  }
  return site.set("/", site.get("/index.html"));
}

function answer(site: Site, { headers, method, url = "" }: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, body: string | Uint8Array, type = "text/plain"): void => {
    response.writeHead(status, { ...HEADERS, Allow: "GET, HEAD", "Content-Type": `${type}; charset=utf-8` }).end(body);
  };
  const file = site.get(url.split("?")[0]);
  // Another site's name can be pointed at this address, but its requests still carry that name.
  if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i.test(headers.host ?? "")) send(403, `Use ${LOOPBACK} or localhost.`);
  else if (method !== "GET" && method !== "HEAD") send(405, "This server accepts no data.");
  else if (file === undefined) send(404, "Not found.");
  else send(200, file.body, file.type);
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : (cause as Error).message;
    throw new FoldwiseError("bad-option", `Cannot serve on port ${port}: ${reason}. Choose another --port.`, { cause });
  }
}

/** Serves the workbench until the terminal's signal fires. */
export async function ui(terminal: Terminal, flags: { readonly port?: number }): Promise<void> {
  const wanted = checkValue("--port", wholeNumber(0, 65_535), flags.port ?? 0);
  const site = await loadSite();
  const server = createServer((request, response) => answer(site, request, response));
  const port = await listen(server, wanted);
  try {
    tell(terminal, "Open this address in a browser. Your data stays in the page. Press Ctrl-C to stop.");
    await print(terminal, `http://${LOOPBACK}:${port}/\n`);
    if (!terminal.signal?.aborted) await (terminal.signal ? once(terminal.signal, "abort") : once(server, "close"));
  } finally {
    server.close().closeAllConnections();
  }
}
