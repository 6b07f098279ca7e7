import { expect, test } from "vitest";
import { merged, toCategories, toRecords } from "./categories";

test("categories come back from the form as they were written, short or long", () => {
  const categories = ["Billing", { name: "Access", description: "Signing in", examples: ["I am locked out"] }];
  expect(toCategories(toRecords(categories))).toEqual(categories);
});

test("blank lines and blank details are not saved", () => {
  expect(toCategories([{}, { name: "Billing", description: "", examples: [] }])).toEqual(["Billing"]);
  expect(toCategories([{}])).toBeUndefined();
});

test("a suggestion never replaces a category that the user has", () => {
  const own = [{ name: "Billing", description: "Mine" }];
  expect(merged(own, [{ name: "billing " }, { name: "Access" }])).toEqual([...own, { name: "Access" }]);
});
