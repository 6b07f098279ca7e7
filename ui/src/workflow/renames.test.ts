import { expect, test } from "vitest";
import { followRenames } from "./renames";

/** Where the wire that left by "Billing" starts, after the switch's ports have been each of these in turn. */
function wireAfter(...steps) {
  const known = new Map();
  let workflow = { edges: [{ from: "topic.Billing", to: "save" }] };
  for (const ports of [["Billing", "Access"], ...steps]) {
    workflow = followRenames(workflow, { nodes: { topic: { outputs: ports.map((port) => ({ port })) } } }, known);
  }
  return workflow.edges[0].from;
}

test("a wire follows its port through each keystroke of a new name", () => {
  expect(wireAfter(["Bill", "Access"], ["Bills v1.2", "Access"])).toBe("topic.Bills v1.2");
});

test("a wire follows a port whose name was cleared before the new one was typed", () => {
  expect(wireAfter(["Access"], ["Money", "Access"])).toBe("topic.Money");
});

test("a wire is never handed to a neighbouring port when its own is removed or moved", () => {
  expect(wireAfter(["Access"])).toBe("topic.Billing");
  expect(wireAfter(["Access"], ["Access", "Other"])).toBe("topic.Billing");
  expect(wireAfter(["Access", "Billing"])).toBe("topic.Billing");
});
