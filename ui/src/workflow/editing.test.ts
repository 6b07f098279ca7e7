import { expect, test } from "vitest";
import { fragmentOf, insertFragment, selfContained } from "./fragment";
import { moveNodes, placeUnplaced, tidy } from "./layout";
import { addNode, configure, emptyWorkflow, fileDraft, meaningOf, removeNodes } from "./nodes";
import { splice } from "./splice";
import { connect, disconnect, parseEnd, wireId } from "./wires";

const origin = { x: 0, y: 0 };
const chain = {
  ...emptyWorkflow("Chain"),
  nodes: ["read", "ask", "write"].map((id) => ({ id, kind: "any", config: {} })),
  edges: [
    { from: "read", to: "ask.main" },
    { from: "ask", to: "write" },
  ],
};

test.each([
  ["/data/Support tickets.csv", "support_tickets"],
  ["C:\\data\\Café-Menü.v2.csv", "cafe_menu_v2"],
  ["/data/2026 sales.json", "table_2026_sales"],
  ["/data/顧客.csv", "table"],
])("a node for %s gets the id %s, which a template can name", (path, id) => {
  expect(addNode(emptyWorkflow(""), fileDraft(path), origin)[1]).toBe(id);
});

test("a second node of the same name gets its own id, label and place", () => {
  const [one] = addNode(emptyWorkflow(""), fileDraft("a.csv"), origin);
  const [first, second] = addNode(one, fileDraft("a.csv"), origin)[0].nodes;
  expect([second.id, second.label]).toEqual(["a_2", "A 2"]);
  expect(second.position.y).toBeGreaterThan(first.position.y + 100);
});

test("deleting a node takes its wires with it", () => {
  expect(removeNodes(chain, ["read"]).edges).toEqual([{ from: "ask", to: "write" }]);
});

test("deleting nodes in the middle closes the wire over them, but never over a branch", () => {
  const longer = { ...chain, edges: [...chain.edges, { from: "write", to: "end" }, { from: "ask.error", to: "log" }] };
  expect(removeNodes(longer, ["write", "ask"]).edges).toEqual([{ from: "read", to: "end" }]);
});

test("a node that is put into a wire takes its rows, and the later nodes make room", () => {
  const [added, id] = addNode(tidy(chain), { name: "Filter", kind: "any", config: {} }, { x: 0, y: 500 });
  const { nodes, edges } = splice(added, chain.edges[0], id, "true");
  expect(edges.map(wireId)).toEqual(["filter.true>ask", "ask>write", "read>filter"]);
  const order = nodes.toSorted((a, b) => a.position.x - b.position.x);
  expect(order.map((node) => node.id)).toEqual(["read", "filter", "ask", "write"]);
  expect(new Set(order.slice(1).map((node, at) => node.position.x - order[at].position.x)).size).toBe(1);
});

test("a copy's expressions name the copies, and nodes that were not copied as before", () => {
  const prompt =
    '{{ outputs.ask.result }} {{ lookups["ask"] }} {{ outputs.read.id }} {{ outputs.asked.id }} {{ row.ask }}';
  const source = configure(chain, "write", "prompt", prompt);
  const [{ nodes }] = insertFragment(source, fragmentOf(source, { nodes: ["ask", "write"], notes: [] }), origin);
  expect(nodes.at(-1).config.prompt).toBe(prompt.replace("ask.result", "ask_2.result").replace('"ask"', '"ask_2"'));
});

test("nodes pasted into another workflow keep their ids and only the wires among them", () => {
  const fragment = selfContained(fragmentOf(chain, { nodes: ["ask", "write"], notes: [] }));
  expect(insertFragment(emptyWorkflow(""), fragment, origin)[0].edges).toEqual([{ from: "ask", to: "write" }]);
});

test("duplicates keep the wires among them and the wires that feed them", () => {
  const [copied, { nodes }] = insertFragment(chain, fragmentOf(chain, { nodes: ["ask", "write"], notes: [] }), origin);
  expect(nodes).toEqual(["ask_2", "write_2"]);
  expect(copied.edges.slice(2)).toEqual([
    { from: "read", to: "ask_2" },
    { from: "ask_2", to: "write_2" },
  ]);
});

test("a new wire replaces the old one on an input that takes one, however it was spelt", () => {
  const rewired = connect(chain, parseEnd("other"), parseEnd("ask"), false);
  expect(rewired.edges).toEqual([
    { from: "ask", to: "write" },
    { from: "other", to: "ask" },
  ]);
});

test("an input that takes many wires keeps them all, but none twice", () => {
  const wired = ["a", "b", "a"].reduce(
    (flow, from) => connect(flow, parseEnd(from), parseEnd("ask.lookups"), true),
    chain,
  );
  expect(wired.edges.slice(2).map(({ from }) => from)).toEqual(["b", "a"]);
});

test("a wire is removed whether or not its main port was spelt out", () => {
  expect(disconnect(chain, [wireId({ from: "read", to: "ask" })]).edges).toHaveLength(1);
});

test("unsetting a setting leaves no trace of it in the workflow", () => {
  const set = configure(chain, "ask", "retries", 0);
  expect(set.nodes[1].config).toEqual({ retries: 0 });
  expect(configure(set, "ask", "retries", undefined)).toStrictEqual(chain);
});

test("moving and renaming change no table, but a setting does", () => {
  expect(meaningOf({ ...tidy(chain), name: "Other" })).toBe(meaningOf(chain));
  expect(meaningOf(configure(chain, "ask", "prompt", "Hi"))).not.toBe(meaningOf(chain));
});

test("a workflow without positions is laid out from left to right", () => {
  const [read, ask, write] = placeUnplaced(chain).nodes.map(({ position }) => position.x);
  expect(read).toBeLessThan(ask);
  expect(ask).toBeLessThan(write);
});

test("laying out new nodes leaves placed ones where they are", () => {
  const partly = moveNodes(chain, new Map([["ask", { x: 7, y: 900 }]]));
  expect(placeUnplaced(partly).nodes[1].position).toEqual({ x: 7, y: 900 });
});

test("a cycle or a wire to nowhere does not stop the layout", () => {
  const broken = { ...chain, edges: [...chain.edges, { from: "write", to: "read" }, { from: "ghost", to: "ask" }] };
  expect(tidy(broken).nodes.map(({ position }) => Number.isFinite(position.x))).toEqual([true, true, true]);
});

test("a lookup table is laid out beneath the main input, as its port is", () => {
  const nodes = [{ id: "lookup", kind: "any", config: {} }, ...chain.nodes];
  const [lookup, read] = tidy({
    ...chain,
    nodes,
    edges: [{ from: "lookup", to: "ask.lookups" }, ...chain.edges],
  }).nodes;
  expect(lookup.position.y).toBeGreaterThan(read.position.y);
});

test("tidying keeps a note beside the node that it was nearest to", () => {
  const scattered = moveNodes(chain, new Map([["ask", { x: 700, y: 900 }]]));
  const { nodes, notes } = tidy({ ...scattered, notes: [{ text: "", position: { x: 710, y: 800 } }] });
  expect(notes[0].position).toEqual({ x: nodes[1].position.x + 10, y: nodes[1].position.y - 100 });
});
