import { expect, test } from "vitest";
import { toCondition, toFormula } from "./clauses";

const typeOf = (subject) => ({ "row.total": "number", "row.paid": "boolean" })[subject] ?? "text";
const formulaOf = (subject, test, value) => toFormula({ join: "and", clauses: [{ subject, test, value }] }, typeOf);

test.each([
  "row.total > 100",
  "row.total <= -0.5 or row.paid == true",
  'row["First name"] == "Ada" and row.note is not empty',
  '"refund" not in row.text | lower',
  'row.text is startingwith("Re:")',
  'row["this and that"] != "salt or \\"pepper\\"" or row.note is empty',
])("the form reads %s and writes it back unchanged", (formula) => {
  expect(toFormula(toCondition(formula, typeOf), typeOf)).toBe(formula);
});

test.each([
  "row.total * 2 > 100",
  "row.total > 1 and row.total < 5 or row.paid == true",
  '"Refund" in row.text | lower',
  "row.code == 7",
  'row.text == "\\d"',
  "row.total > 1 and",
])("%s is left to the Formula view, since the form would change it", (formula) => {
  expect(toCondition(formula, typeOf)).toBeNull();
});

test("a value is quoted unless its column holds numbers or yes and no", () => {
  expect(formulaOf("row.code", "is", "00123")).toBe('row.code == "00123"');
  expect(formulaOf("row.total", "is at least", " 5 ")).toBe("row.total >= 5");
  expect(formulaOf("row.paid", "is", "Yes")).toBe("row.paid == true");
});

test("a typed value is never read as part of the formula", () => {
  expect(formulaOf("row.total", "is", "1 or true")).toBe('row.total == "1 or true"');
  expect(formulaOf("row.Size", "contains", 'S" V')).toBe('"s\\" v" in row.Size | lower');
});
