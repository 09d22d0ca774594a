import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";
import { inspect } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { crossValidate, forest, kFold, readTable } from "../../src/index.ts";
import { connectQueue } from "../../src/queue/index.ts";
import { QUEUE_NAME } from "../../src/queue/store.ts";
import { foldwise, scratchFolder } from "../support/command.ts";
import { CLI, freePort, processes, until } from "./queue-support.ts";

const file = scratchFolder();
const { start, command, startServer, startWorker, inspector } = processes(file(""));
const [port, tlsPort] = [await freePort(), await freePort()];
const url = `redis://:secret@127.0.0.1:${port}`;
const train = ["train", "data/auto.csv", "mpg", "--model", "tree", "--json"];
const cars = await readTable("data/auto.csv");
const endless = forest("mpg ~ .", { trees: 50_000 });
const trust = { NODE_EXTRA_CA_CERTS: file("redis.crt") };

beforeAll(async () => {
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=foldwise -addext subjectAltName=IP:127.0.0.1";
  const [key, cert] = [file("redis.key"), file("redis.crt")];
  execFileSync("openssl", [...certificate.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const tls = ["--tls-port", `${tlsPort}`, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no"];
  await startServer(port, "--requirepass", "secret", ...tls);
});

async function refusal(address) {
  const error = await connectQueue(address).catch((thrown) => thrown);
  expect(error.code).toBe("worker-failed");
  expect(inspect(error, { depth: 9 })).not.toContain("secret");
  return error.message;
}

/** The built package, as if installed without some packages. Returns the path of its command. */
function install(name, absent = []) {
  cpSync("dist/node", file(`${name}/dist/node`), { recursive: true });
  cpSync("package.json", file(`${name}/package.json`));
  mkdirSync(file(`${name}/node_modules`));
  for (const each of readdirSync("node_modules").filter((each) => !absent.includes(each))) {
    symlinkSync(resolve("node_modules", each), file(`${name}/node_modules/${each}`));
  }
  return file(`${name}/${CLI}`);
}

// Most of these wait for a time limit, so they wait together. Each has a database of its own.
describe.concurrent("connecting", () => {
  test("works over TLS and on several threads, with the password in the environment", async () => {
    const [address, env] = [`rediss://127.0.0.1:${tlsPort}/1`, { ...trust, FOLDWISE_REDIS_PASSWORD: "secret" }];
    await startWorker(address, env, 3);
    const { code, stdout } = await command([...train, "--redis", address], env).ended;
    expect({ code, stdout }).toEqual({ code: 0, stdout: (await foldwise(...train)).stdout });
  });

  test("says that there is no server, from both commands", async () => {
    const address = `127.0.0.1:${await freePort()}`;
    for (const args of [train, ["worker"]]) {
      const { code, stderr } = await command([...args, "--redis", `redis://:secret@${address}`]).ended;
      expect({ code, stderr }).toEqual({
        code: 1,
        stderr: `foldwise: Cannot use the Redis server at redis://${address}: connect ECONNREFUSED ${address}. Check the address, and that redis-server is running.\n`,
      });
    }
  });

  test("works as a user who may touch only its own keys and channels", async () => {
    await inspector(url).acl("SETUSER", "ada", "on", ">hidden", "~foldwise:*", "&foldwise:*", "+@all", "-@admin");
    const address = `redis://ada:hidden@127.0.0.1:${port}/4`;
    await startWorker(address);
    expect(await foldwise(...train, "--redis", address)).toEqual(await foldwise(...train));
    expect(await inspector(`${url}/4`).keys("*:part:*")).toEqual([]);
    const { stderr } = await foldwise(...train, "--redis", address.replace("hidden", "hidden2"));
    expect(stderr).toMatch(
      /^foldwise: Cannot use the Redis server at redis:\/\/127\S+ WRONGPASS .* Check the password/,
    );
  });

  test("gives up on a server that never answers", async ({ onTestFinished }) => {
    const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    onTestFinished(() => void silent.close());
    await once(silent, "listening");
    expect(await refusal(`redis://127.0.0.1:${(silent.address() as AddressInfo).port}`)).toContain("no answer within");
  });

  test.each([
    ["a wrong password", () => url.replace("secret", "secret2"), "Check the password"],
    ["no password", () => url.replace(":secret@", ""), "Check the password"],
    ["an unknown certificate", () => `rediss://:secret@127.0.0.1:${tlsPort}`, "NODE_EXTRA_CA_CERTS"],
    ["no TLS where it is needed", () => `redis://:secret@127.0.0.1:${tlsPort}`, "expects TLS"],
    ["TLS where there is none", () => url.replace("redis", "rediss"), "expects TLS"],
    ["a database that is not there", () => `${url}/99`, "DB index is out of range"],
    ["no worker", () => `${url}/2`, "No worker is connected"],
  ])("names the cause: %s", async (_name, address, words) => {
    expect(await refusal(address())).toContain(words);
  });

  test("gives no task to a worker of another version", async () => {
    const cli = install("older");
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    for (const name of readdirSync("dist/node").filter((each) => each.endsWith(".js"))) {
      file(`older/dist/node/${name}`, readFileSync(`dist/node/${name}`, "utf8").replaceAll(`"${version}"`, '"0.0.1"'));
    }
    await start(process.execPath, [cli, "worker", "--redis", `${url}/3`]).says("Ready for tasks");
    const [node] = process.versions.node.split(".");
    expect(await refusal(`${url}/3`)).toContain(`run Foldwise 0.0.1+node${node}, and this is ${version}+node${node}.`);
  });

  test("says which packages to install, and needs them only for the queue", async () => {
    const cli = install("bare", ["bullmq", "ioredis"]);
    expect(await start(process.execPath, [cli, ...train]).ended).toMatchObject({ code: 0 });
    expect(await start(process.execPath, [cli, "worker", "--redis", url]).ended).toMatchObject({
      code: 1,
      stderr: "foldwise: The queue needs two more packages. Install them beside Foldwise: npm install bullmq ioredis\n",
    });
  });

  test("gives up on a task that workers keep dying on", async () => {
    const address = `${url}/5`;
    const [worker, redis] = [await startWorker(address), inspector(address)];
    const executor = await connectQueue(address);
    const run = crossValidate(endless, cars, { executor, resampling: kFold(2) }).catch((error) => error);
    const active = await until(() => redis.lindex(`foldwise:${QUEUE_NAME}:active`, 0));
    // BullMQ's count of the workers that have died on a job, set to spare the wait for three more.
    await redis.hset(`foldwise:${QUEUE_NAME}:${active}`, "stc", 3);
    await worker.kill();
    // It takes up another task at once, so the stalled one needs a second thread.
    await startWorker(address, {}, 2);
    expect((await run).message).toContain("Workers died again and again");
    await executor.close();
  });

  test("says when the server goes away for good, while the worker waits for it", async () => {
    const ownPort = await freePort();
    const address = `redis://127.0.0.1:${ownPort}`;
    const server = await startServer(ownPort);
    const worker = await startWorker(address);
    const executor = await connectQueue(address);
    const run = crossValidate(endless, cars, { executor });
    const redis = inspector(address);
    await until(async () => (await redis.keys("*:batch:*")).length > 0);
    await server.kill();
    await worker.says("Trying to reconnect");
    expect(await worker.kill("SIGTERM")).toMatchObject({ code: 0 });
    await expect(run).rejects.toThrow("the connection was lost");
    await executor.close();
  });
});
