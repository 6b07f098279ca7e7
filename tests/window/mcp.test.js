import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { story } from "./support/app.js";

const { app, step } = story();
const TOKEN = "mcp-window-test-51d0c7aa";
const SERVER = join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/server-everything/dist/index.js");

step("a connection is tested and saved, with its secret in the keychain", async () => {
  await app.click("Settings");
  await app.click("New connection");
  await app.fill("Name", "demo");
  await app.fill("Program", process.execPath);
  await app.fill("Arguments", SERVER);
  await app.click("Add a variable");
  await app.fill("Name of variable 1", "CRM_TOKEN");
  await app.fill("Value of variable 1", TOKEN);
  await app.click("Test and save");
  await app.has(1, "[aria-label='Tools of demo']");
  for (const name of readdirSync(app.home).filter((name) => name.startsWith("rowmill.db")))
    assert(!readFileSync(join(app.home, name)).includes(TOKEN), name);
});

step("a tool is marked as safe by the user alone, and stays so when the connection is tested", async () => {
  await app.click("Tools of demo");
  await app.shows(/echo The server says: read-only/);
  await app.has(0, "[aria-label$='is safe']:checked");
  await app.click("echo is safe");
  await app.has(1, "[aria-label='echo is safe']:checked");
  await app.click("Test connection");
  await app.shows(/Connected\. It has \d+ tools/);
  await app.has(1, "[aria-label$='is safe']:checked");
  await app.click("Close");
});

step("a secret does not follow its connection to another command", async () => {
  await app.click("Edit demo");
  await app.fill("Arguments", "other.js");
  await app.click("Test and save");
  await app.shows(/Enter the value of CRM_TOKEN/);
  await app.click("Cancel");
  await app.click("Delete demo");
  await app.click("Delete");
  await app.has(0, "[aria-label='Tools of demo']");
});
