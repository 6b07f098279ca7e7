import { expect, test } from "vitest";
import { columnVariable, nameBeingTyped } from "./completion";

test("a name is completed anywhere in a formula but in a text or a filter", () => {
  expect(nameBeingTyped("ROUND(row.price * row.qu")).toBe("row.qu");
  expect(nameBeingTyped(`"it's" ~ row["First n`)).toBe('row["First n');
  expect(nameBeingTyped("row.price * 1e3")).toBe("");
  expect(nameBeingTyped('row.name ~ " the ro')).toBeNull();
  expect(nameBeingTyped("row.name | tr")).toBeNull();
});

test("a column whose name is not one word is named in brackets", () => {
  expect(columnVariable("total").expression).toBe("row.total");
  expect(columnVariable("Net total").expression).toBe('row["Net total"]');
});
