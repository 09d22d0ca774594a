import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAddress } from "../../src/queue/address.ts";
import { serverError } from "../../src/queue/connection.ts";
import { connectQueue } from "../../src/queue/index.ts";
import { foldwise } from "../support/command.ts";

function thrownBy(work) {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

test("reads each part of an address, and names the server without its password", () => {
  expect(parseAddress("rediss://ada:p%2Fw@[::1]:7000/3", "other")).toEqual({
    ...{ name: "rediss://[::1]:7000/3", host: "::1", port: 7000, db: 3 },
    ...{ isSecure: true, username: "ada", password: "p/w" },
  });
  expect(parseAddress(" redis://queue.example/ ", "apart")).toMatchObject({ port: 6379, db: 0, password: "apart" });
});

test.each([
  "",
  "host:6379",
  "http://host",
  "redis://",
  "redis://:secret%@host",
  "redis://ada:1/secret@host",
  undefined,
])("refuses the address %s without repeating it", (url) => {
  const error = thrownBy(() => parseAddress(url));
  expect(error.code).toBe("bad-option");
  expect(inspect(error)).not.toContain("secret");
});

test("a password is read whole if escaped, and never shown if not", () => {
  const staysSecret = (text) => {
    const password = `secret${text}secret`;
    expect(parseAddress(`redis://:${encodeURIComponent(password)}@host`).password).toBe(password);
    expect(inspect(thrownBy(() => parseAddress(`redis://:${password}@host`).name))).not.toContain("secret");
  };
  fc.assert(fc.property(fc.string(), staysSecret), { seed: 1, numRuns: 500 });
});

test("a server's error loses the password", () => {
  const address = parseAddress("redis://:secret@host");
  for (const message of ["ERR unknown command 'hello', with args beginning with: 'AUTH' 'secr", "ERR bad secret"]) {
    const error = Object.assign(new Error(message), { command: { args: ["secret"] } });
    expect(inspect(serverError(address, error), { depth: 9 })).not.toContain("secr");
  }
});

test("a password of the wrong type is not shown", async () => {
  await expect(connectQueue("", { password: 1234 as never })).rejects.toThrow(/^The "password" option must be text.$/);
});

test.each([
  ["worker", "--redis", "x", "--reddis=redis://:secret@host"],
  ["worker", "--redis", "x", "--threads", "redis://:secret@host"],
  ["train", "data/auto.csv", "mpg", "--reddis=rediss://:secret@host"],
  ["train", "data/auto.csv", "mpg", "--redis", "secret@host"],
])("a slip in a command does not show the password: %s %s %s %s", async (...args) => {
  const { code, stderr } = await foldwise(...args);
  expect(code).toBe(1);
  expect(stderr).not.toContain("secret");
});
