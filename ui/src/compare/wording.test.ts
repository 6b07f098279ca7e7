import { expect, test } from "vitest";
import { percent } from "./wording";

test("a share that is nearly all, or nearly none, never reads as all or none", () => {
  expect([1, 0.9999, 0.996, 0.874, 0.002, 0].map(percent)).toEqual(["100%", "99.9%", "99.6%", "87%", "0.2%", "0%"]);
});
