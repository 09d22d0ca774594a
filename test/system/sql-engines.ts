// Real engines, found on the PATH. Each runs a script through its own client, and gives the rows of the last query.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runsOf } from "../../src/export/writing.ts";

function runClient(program, args, input) {
  const { error, signal, status, stdout, stderr } = spawnSync(program, args, {
    input,
    encoding: "utf8",
    timeout: 100_000,
    maxBuffer: 2 ** 28,
    env: cleanEnvironment(),
  });
  if (status !== 0 || error) throw new Error(`${program}: ${stderr?.slice(0, 500) || signal || error}`);
  return stdout;
}

/** Without the variables that would point PostgreSQL's programs at another server. */
function cleanEnvironment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PG")));
}

/** A server of its own, reached only through a socket file in a temporary folder. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "foldwise-pg-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: cleanEnvironment() };
  const data = join(folder, "data");
  execFileSync(
    "initdb",
    ["-D", data, "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );
  const settings = ["listen_addresses=", "fsync=off", "jit=off", "lc_messages=C"].flatMap((setting) => ["-c", setting]);
  const server = spawn("postgres", ["-D", data, "-k", folder, ...settings], {
    ...options,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  await new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-2000);
      if (log.includes("ready to accept connections")) resolve();
    });
    exited.then(() => reject(new Error(`postgres: ${log}`)), reject);
  });
  const connection = `host='${folder}' user=tester dbname=postgres client_encoding=UTF8`;
  return {
    run: (script) =>
      runClient("psql", [connection, "-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1"], `BEGIN;\n${script}\nROLLBACK;`),
    async stop() {
      server.kill("SIGINT");
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

export const runSqlite = (script) =>
  runClient("sqlite3", ["-bail", "-init", "/dev/null", "-csv", "-header", ":memory:"], script);
export const runDuckdb = (script) =>
  runClient(
    "duckdb",
    ["-bail", "-init", "/dev/null", "-csv", "-nullvalue", "", ":memory:"],
    `SET autoinstall_known_extensions = false; SET memory_limit = '1GB'; SET threads = 1;\n${script}`,
  );

const hex = (text) => Buffer.from(text).toString("hex");

/** As mantissa × 2^exponent, so that no parser of decimals is involved. */
function sqliteDouble(value) {
  if (Number.isNaN(value)) return "NULL";
  if (!Number.isFinite(value)) return `${Math.sign(value) * 9}e999`;
  let [mantissa, exponent] = [value, 0];
  while (!Number.isInteger(mantissa)) [mantissa, exponent] = [mantissa * 2, exponent - 1];
  return exponent === 0 ? String(value) : `ieee754(${mantissa}, ${exponent})`;
}

const quoted = (value) => `'${value instanceof Date ? value.toISOString() : value}'`;

/** For each engine and type of column: its SQL type, and how to write a cell. Text goes as bytes, unlike in an export. */
const COLUMNS = {
  postgres: {
    number: ["float8", quoted],
    category: ["text", (text) => `convert_from(decode('${hex(text)}', 'hex'), 'UTF8')`],
    boolean: ["boolean", String],
    date: ["timestamptz", quoted],
  },
  sqlite: {
    number: ["NUMERIC", sqliteDouble],
    category: ["TEXT COLLATE NOCASE", (text) => `CAST(x'${hex(text)}' AS TEXT)`],
    boolean: ["INTEGER", String],
    date: ["TEXT", quoted],
  },
  duckdb: {
    number: ["DOUBLE", quoted],
    category: ["TEXT", (text) => `decode(unhex('${hex(text)}'))`],
    boolean: ["BOOLEAN", String],
    date: ["TIMESTAMP", quoted],
  },
};

/** Statements that make the table `input`, with each row's position as `id`. */
export function tableScript(dialect, inputs, rows) {
  const columns = inputs.map(({ name, type }) => `"${name.replaceAll('"', '""')}" ${COLUMNS[dialect][type][0]}`);
  const cell = (row, { name, type }) => (row[name] === null ? "NULL" : COLUMNS[dialect][type][1](row[name]));
  const tuples = rows.map((row, id) => `(${[id, ...inputs.map((input) => cell(row, input))].join(", ")})`);
  return `CREATE TABLE input (${["id INTEGER", ...columns].join(", ")});\n${insertScript("input", tuples)}`;
}

/** A few rows a statement: SQLite's shell crashes on a very long list of computed values. */
export function insertScript(table, tuples) {
  return runsOf(tuples, 400)
    .map((run) => `INSERT INTO ${table} VALUES\n${run.join(",\n")};\n`)
    .join("");
}
