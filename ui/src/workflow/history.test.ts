import { expect, test } from "vitest";
import { begin, record, redo, undo } from "./history";

test("undo and redo walk back and forth through the edits", () => {
  const edited = record(record(begin("a"), "b"), "c");
  expect(undo(edited).present).toBe("b");
  expect(undo(undo(edited)).present).toBe("a");
  expect(redo(redo(undo(undo(edited)))).present).toBe("c");
});

test("there is nothing before the first edit or after the last", () => {
  const history = begin("a");
  expect(undo(history)).toBe(history);
  expect(redo(history)).toBe(history);
});

test("an edit after an undo drops what could have been redone", () => {
  const branched = record(undo(record(begin("a"), "b")), "c");
  expect(redo(branched).present).toBe("c");
  expect(undo(branched).present).toBe("a");
});

test("quick typing in one field undoes as one step, and a pause or another field starts the next", () => {
  let history = record(begin(""), "h", { name: "prompt", at: 0 });
  history = record(history, "hi", { name: "prompt", at: 200 });
  history = record(history, "hi there", { name: "prompt", at: 5000 });
  history = record(history, "renamed", { name: "label", at: 5100 });
  expect(history.past).toEqual(["", "hi", "hi there"]);
});

test("typing straight after an undo does not merge into the step before it", () => {
  const undone = undo(record(record(begin("a"), "b"), "c", { name: "prompt", at: 0 }));
  expect(undo(record(undone, "d", { name: "prompt", at: 10 })).present).toBe("b");
});
