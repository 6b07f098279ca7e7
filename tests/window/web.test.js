import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after } from "node:test";
import { story } from "./support/app.js";
import { eventually } from "./support/wait.js";

const { app, step } = story();
const TOKEN = "crm-window-test-7be41c09";

const heard = [];
const site = createServer((request, response) => {
  heard.push(request.url);
  if (request.method === "POST") response.statusCode = 500;
  response.end(`You sent ${request.url}`);
});
await new Promise((listening) => site.listen(0, "127.0.0.1", listening));
const host = `127.0.0.1:${site.address().port}`;
after(() => site.close());

step("a secret and a function are saved in Settings", async () => {
  await app.click("Settings");
  await app.click("New secret");
  await app.fill("Name", "crm");
  await app.fill("Hosts", host);
  await app.fill("Value", TOKEN);
  await app.click("Save secret");
  await app.shows(/In the keychain/);

  await app.click("New function");
  await app.fill("Name", "shout");
  await app.fill("Code", "(text) => text.toUpperCase()");
  await app.click("Save function");
  await app.has(1, "[aria-label='Edit shout']");
  await app.click("Close");
});

step("a request is tested on the ticked row, with a secret from the keychain that the page never sees", async () => {
  await app.dropFile(app.writeFile("firms.csv", "name\nacme\nglobex\n"), { x: 400, y: 300 });
  await app.addNode("http.request");
  await app.press("Enter");
  await app.fill("Address", `http://${host}/{{ row.name }}?key={{ secrets.crm }}`);
  await app.click("Test 1 row");
  await app.shows(/You sent \/acme\?key=\[redacted\]/);
  assert.deepEqual(heard, [`/acme?key=${TOKEN}`]);
});

step("a test of a POST says what it would send", async () => {
  await app.choose("Method", "POST");
  await app.click("Test 1 row");
  await app.shows(/Would send POST .*\/acme\?key=\[secret crm\]/);
  assert.equal(heard.length, 1);
  await app.choose("Method", "GET");
  await app.click("Back to the canvas");
});

step("a script shows its results as it is typed", async () => {
  await app.addNode("code.js");
  await app.press("Enter");
  await app.fill("Code", "return functions.shout(row.body);");
  await app.shows(/YOU SENT \/ACME/);
});

step("an endless loop is refused, and the editor goes on", async () => {
  await app.fill("Code", "for (;;);");
  await app.shows(/ran past its time limit/);
  await app.fill("Code", "return 1;");
  await app.click("Back to the canvas");
});

step("a call whose outcome is unknown is sent again once the user says so", async () => {
  await app.openNode("web_request");
  await app.choose("Method", "POST");
  await app.click("Back to the canvas");
  await app.click("Run");
  await app.click("Retry failed…");
  await app.click("Send 2 web calls again");
  const before = heard.length;
  await app.click("Retry failed");
  await eventually(() => assert.equal(heard.length, before + 2));
});
