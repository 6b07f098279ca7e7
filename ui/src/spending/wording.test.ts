import { expect, test } from "vitest";
import { lineCost, lineDetail, shares } from "./wording";

const line = { calls: 10, unpriced: 0, costUsd: 0, possiblyBilledUsd: 0 };

test("spending at an unknown price never reads as $0, nor as the whole amount", () => {
  expect(lineCost(line)).toBe("$0");
  expect(lineCost({ ...line, unpriced: 10 })).toBe("unknown");
  expect(lineCost({ ...line, unpriced: 4, costUsd: 0.25 })).toBe("$0.25 + unknown");
});

test("calls with no known outcome are owned up to", () => {
  expect(lineDetail({ ...line, possiblyBilledUsd: 0.02 })).toBe("10 calls · $0.02 more possibly billed");
});

test("bars are scaled to the largest, and stay flat when nothing was spent", () => {
  expect(shares([{ costUsd: 1 }, { costUsd: 4 }], "costUsd")).toEqual([0.25, 1]);
  expect(shares([line, line], "costUsd")).toEqual([0, 0]);
});
