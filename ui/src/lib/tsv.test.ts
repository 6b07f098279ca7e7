import { expect, test } from "vitest";
import { parseTsv, toTsv } from "./tsv";

test("cells pasted from a spreadsheet keep their text, and the last line break adds no row", () => {
  expect(parseTsv("id\tprice\r\n00123\t1.00\r\n")).toEqual([
    ["id", "price"],
    ["00123", "1.00"],
  ]);
});

test("a quoted cell may hold tabs, line breaks and quotes", () => {
  expect(parseTsv('"a\tb\nc ""d"""\te')).toEqual([['a\tb\nc "d"', "e"]]);
});

test("quotes that do not enclose a whole cell are text", () => {
  expect(parseTsv('"Best" pizza\t12" wide\t"open')).toEqual([['"Best" pizza', '12" wide', '"open']]);
});

test("empty cells are kept at either end of a line", () => {
  expect(parseTsv("\ta\t\n\nb\t")).toEqual([["", "a", ""], [""], ["b", ""]]);
  expect(parseTsv("")).toEqual([]);
});

test("copied cells paste back as they were", () => {
  const rows = [
    ["plain", '"quoted"', "two\nlines"],
    ["", "tab\there", 'a 12" pipe'],
  ];
  expect(parseTsv(toTsv(rows))).toEqual(rows);
});
