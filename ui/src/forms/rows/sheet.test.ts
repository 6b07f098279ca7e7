import { expect, test } from "vitest";
import { parseTsv } from "@/lib/tsv";
import { toRows, toSheet, write } from "./sheet";

test("a paste into the first cell names the columns and fills the rows", () => {
  const pasted = write(toSheet(undefined), 0, 0, parseTsv("id\tname\n007\tZoë\n008\tAl\n"));
  expect(toRows(pasted)).toEqual([
    { id: "007", name: "Zoë" },
    { id: "008", name: "Al" },
  ]);
});

test("a paste past the edge grows the sheet and leaves other cells as they were", () => {
  const sheet = toSheet([{ a: 1, b: null }]);
  expect(write(sheet, 2, 1, [["x", "y"]])).toEqual([
    ["a", "b", ""],
    [1, null, ""],
    ["", "x", "y"],
  ]);
});

test("columns with no name, or the same name, lose no cell", () => {
  expect(
    toRows([
      ["a", "a", ""],
      ["1", "2", "3"],
    ]),
  ).toEqual([{ a: "1", a_2: "2", column3: "3" }]);
});

test("columns named by years stay where they were typed", () => {
  const sheet = [
    ["region", "2025", "2024"],
    ["North", "7", "5"],
  ];
  expect(toSheet(JSON.parse(JSON.stringify(toRows(sheet))))).toEqual(sheet);
});
