import { FoldwiseError } from "../common/index.ts";

/** A Redis server, and how to sign in to it. */
export interface Address {
  /** The server as messages name it, without the password. */
  readonly name: string;
  readonly host: string;
  readonly port: number;
  readonly db: number;
  readonly isSecure: boolean;
  readonly username?: string;
  readonly password?: string;
}

const DEFAULT_PORT = 6379;

function parse(url: string): Address | undefined {
  const { protocol, hostname, port, pathname, search, hash, username, password } = new URL(url);
  // A password with a bare / ? or # spills into these parts, and leaves its start where the host and port belong.
  if (!/^rediss?:$/.test(protocol) || hostname === "" || !/^\/?\d{0,5}$/.test(pathname) || search || hash) return;
  const db = Number(pathname.slice(1));
  return {
    name: `${protocol}//${hostname}:${port || DEFAULT_PORT}${db === 0 ? "" : `/${db}`}`,
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || DEFAULT_PORT),
    db,
    isSecure: protocol === "rediss:",
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || undefined,
  };
}

/** A bad address is never repeated, since there is no telling which part of it is the password. */
export function parseAddress(url: string, password?: string): Address {
  try {
    const address = parse(url.trim());
    if (address) return { ...address, password: address.password ?? (password || undefined) };
  } catch {
    // The parser's own error holds the whole address.
  }
  throw new FoldwiseError(
    "bad-option",
    "The Redis address must look like redis://HOST:6379 or, with TLS and a password, rediss://:PASSWORD@HOST:6379. " +
      "In a password, write / ? # % as %2F %3F %23 %25.",
  );
}
