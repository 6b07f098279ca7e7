import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
/** axe counts these as best practice, not as WCAG. */
const FOCUS_ORDER = { tabindex: { enabled: true }, "aria-dialog-name": { enabled: true } };

/** Fails on anything that axe finds on the screen as it is: labels, roles, focus order and contrast. */
export async function assertAccessible(app, screen) {
  if (!(await app.evaluate(() => "axe" in window))) await app.send("/execute/sync", { script: AXE, args: [] });
  const violations = await app.evaluate(
    async (options) =>
      (await window.axe.run(options)).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
      ),
    { runOnly: WCAG, rules: FOCUS_ORDER, resultTypes: ["violations"] },
  );
  assert.equal(violations.length, 0, `${screen}:\n${violations.join("\n")}`);
}
