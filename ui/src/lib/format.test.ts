import { expect, test } from "vitest";
import { cost, duration, plural, price, usd, usdRange } from "./format";

test("an unknown amount never reads as $0", () => {
  expect([usd(null), cost(null), price(null)]).toEqual(["unknown", "cost unknown", "price unknown"]);
  expect(usdRange({ lowUsd: 0, highUsd: null })).toBe("price unknown");
});

test.each([
  [0, "$0"],
  [0.00002, "under $0.0001"],
  [0.0003, "$0.0003"],
  [0.1116, "$0.11"],
  [10, "$10"],
  [1234.5, "$1,234.50"],
])("%d dollars reads %s", (amount, text) => expect(usd(amount)).toBe(text));

test.each([
  [0, 0, "$0"],
  [0.0001, 0.004, "under $0.01"],
  [0.002, 0.031, "up to $0.04"],
  [0.089, 0.131, "$0.08–0.14"],
  [0.07, 0.07, "$0.07"],
])("a quote from %d to %d is rounded outwards, to %s", (lowUsd, highUsd, text) => {
  expect(usdRange({ lowUsd, highUsd })).toBe(text);
});

test("a model's price keeps fractions of a cent", () => {
  expect(price({ input: 0.075, output: 0.5 })).toBe("$0.075 / $0.50");
  expect(price({ input: 0, output: 0 })).toBe("free");
});

test.each([
  [42, "42 ms"],
  [940, "0.9 s"],
  [3000, "3 s"],
  [59_700, "1 min 0 s"],
  [7_500_000, "2 h 5 min"],
])("%d ms reads %s", (ms, text) => expect(duration(ms)).toBe(text));

test("counts are grouped, and only one is singular", () => {
  expect([0, 1, 1240].map((rows) => plural(rows, "row"))).toEqual(["0 rows", "1 row", "1,240 rows"]);
});
