export { readFile as readBytes } from "node:fs/promises";
