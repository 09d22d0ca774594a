import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createProject, run } from "./support.ts";

/** A repository with the working tree as its one commit. Building there leaves the checkout's dist/ alone. */
async function commitCopy(source) {
  for (const name of readdirSync(".").filter((name) => ![".git", "node_modules", "dist", "api"].includes(name))) {
    cpSync(name, join(source, name), { recursive: true });
  }
  await run(source, "git", ["init", "--quiet"]);
  await run(source, "git", ["add", "."]);
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  await run(source, "git", [...author, "commit", "--quiet", "--message", "Copy"]);
}

/** Builds, packs and installs once, outside the checkout. */
export default async function setup({ provide }) {
  const root = mkdtempSync(join(tmpdir(), "foldwise-package-"));
  const [source, project] = [join(root, "source"), join(root, "packed")];
  await commitCopy(source);
  symlinkSync(resolve("node_modules"), join(source, "node_modules"));
  await run(source, "npm", ["pack", "--pack-destination", root]);
  const tarball = join(
    root,
    readdirSync(root).find((name) => name.endsWith(".tgz")),
  );
  await createProject(project, tarball);
  provide("installed", { root, source, tarball, project });
  return () => rmSync(root, { recursive: true });
}
