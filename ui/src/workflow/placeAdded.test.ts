import { expect, test } from "vitest";
import type { Position } from "@/api/types";
import { emptyWorkflow } from "./nodes";
import { placeAdded } from "./placeAdded";

function placed(nodes: Record<string, Position | undefined>, wires: string[]): Record<string, Position | undefined> {
  const edges = wires.map((wire) => ({ from: wire.charAt(0), to: wire.charAt(1) }));
  const all = Object.entries(nodes).map(([id, position]) => ({ id, kind: "ai.prompt", config: {}, position }));
  const workflow = placeAdded({ ...emptyWorkflow(""), nodes: all, edges }, edges, ({ id }) => (id === "t" ? 200 : 80));
  return Object.fromEntries(workflow.nodes.map(({ id, position }) => [id, position]));
}

test("nodes that go between two others push only what follows them aside", () => {
  const [a, b, other] = [
    { x: 0, y: 0 },
    { x: 304, y: 0 },
    { x: 304, y: 400 },
  ];
  expect(placed({ a, b, other, m: undefined, n: undefined }, ["am", "mn", "nb"])).toEqual({
    a,
    other,
    m: { x: 304, y: 0 },
    n: { x: 608, y: 0 },
    b: { x: 912, y: 0 },
  });
});

test("a second branch goes beneath the first, however tall that is", () => {
  expect(placed({ a: { x: 0, y: 0 }, t: undefined, u: undefined }, ["at", "au"]).u).toEqual({ x: 304, y: 248 });
});
