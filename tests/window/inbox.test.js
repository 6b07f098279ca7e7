import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { assertAccessible } from "./support/accessibility.js";
import { node, story } from "./support/app.js";
import { startNotices } from "./support/notices.js";

const ROW = { css: "[aria-label='Row under review']" };
const STANDING = { css: "[aria-label=review] [role=status]" };

const { app, step } = story();
const saved = join(app.folder, "sent.csv");
let notices;
before(async () => {
  notices = await startNotices();
});
after(() => notices?.stop());

step("a run that reaches an approval waits, and says so on the canvas, on the badge and on the desktop", async () => {
  const replies = Array.from({ length: 5 }, (_, row) => `customer ${row + 1},reply ${row + 1}`);
  const path = app.writeFile("drafts.csv", `to,reply\n${replies.join("\n")}`);
  const nodes = [
    { id: "drafts", kind: "file.read", config: { path } },
    { id: "review", label: "review", kind: "flow.approval", config: { edit: ["reply"] } },
    { id: "save", kind: "file.write", config: { path: saved } },
    { id: "tell", kind: "notify", config: { title: "Sent", message: "<b>{{ numRows }}</b> & no more" } },
  ];
  const edges = ["drafts>review", "review.approved>save", "review.approved>tell"].map((wire) => wire.split(">"));
  const workflow = { rowmill: 1, name: "Replies", nodes, edges: edges.map(([from, to]) => ({ from, to })) };
  await app.dropFile(app.writeFile("replies.json", JSON.stringify(workflow)), { x: 400, y: 300 });
  await app.shows(/Desktop notices/, { css: "[role=dialog]" });
  await app.click("Allow and open");
  await app.shows(/Ready/, node("review"));
  await app.click({ css: "header > button:last-child:enabled" });
  await app.shows(/In the Inbox 5 rows/, node("review"));
  await app.shows(/5/, "Inbox · 5 waiting");
  await notices.sent("review is waiting for you", "5 rows to review in the Inbox.");
});

step("rows are approved, edited, rejected and undone from the keyboard, and all of it outlasts a crash", async () => {
  await app.click("Open the Inbox");
  await app.shows(/Row 1 of 5 Open to customer 1/, ROW);
  await app.press("a", "r", "r", "z");
  await app.shows(/3 rows to review · 1 approved · 1 rejected/, STANDING);
  await app.shows(/Row 3 of 5 Open/, ROW);
  await assertAccessible(app, "the Inbox");
  await app.press("e");
  await app.focusIsOn("reply");
  await app.type(" and a refund");
  await app.press("Control+Enter");
  await app.shows(/Row 4 of 5/, ROW);
  await app.kill();
  await app.launch();
  await app.click("Inbox · 2 waiting");
  await app.shows(/2 rows to review · 2 approved · 1 rejected/, STANDING);
  assert(!existsSync(saved));
});

step("the decided rows go on ahead, and deciding the rest finishes the run by itself", async () => {
  await app.click("Continue with these");
  await app.shows(/Wrote 2 rows.*incomplete/);
  await app.press("Shift+A");
  await app.click("Approve 2 rows");
  await app.shows(/Nothing is waiting for you/);
  await app.shows(/Done ·/);
  await notices.sent("Sent", "&lt;b&gt;4&lt;/b&gt; &amp; no more");
  const lines = readFileSync(saved, "utf8").trim().split(/\r?\n/).slice(1);
  assert.deepEqual(
    lines.map((line) => line.split(",")[1]),
    ["reply 1", "reply 3 and a refund", "reply 4", "reply 5"],
  );
});
