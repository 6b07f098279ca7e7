import { expect, test } from "vitest";
import { fitWidths } from "../columns";
import { moved } from "./cursor";
import { ROW_HEIGHT, rowsInView, scrollToShow, trackFor } from "./scroll";

const VIEWPORT = 300;

test("ten million rows fit in an element that a browser can draw, and its end shows the last row", () => {
  const track = trackFor(10_000_000, VIEWPORT);
  const { start, end, lift } = rowsInView(track, track.height - VIEWPORT);
  expect(track.height).toBeLessThan(2 ** 24);
  expect(end).toBe(10_000_000);
  expect(end - start).toBeLessThan(30);
  expect(end * ROW_HEIGHT - lift).toBe(track.height);
});

test.each([100, 1_000_000])("any of %d rows can be scrolled wholly into view, from above or below", (rows) => {
  const track = trackFor(rows, VIEWPORT);
  for (const row of [0, 37, rows / 2 + 1, rows - 1]) {
    for (const from of [0, track.height - VIEWPORT]) {
      const scrollTop = Math.min(scrollToShow(track, from, row), track.height - VIEWPORT);
      const onScreen = row * ROW_HEIGHT - rowsInView(track, scrollTop).lift - scrollTop;
      expect(onScreen).toBeGreaterThanOrEqual(0);
      expect(onScreen + ROW_HEIGHT).toBeLessThanOrEqual(VIEWPORT);
    }
  }
});

test("a row already in view causes no scrolling", () => {
  expect(scrollToShow(trackFor(100, VIEWPORT), 64, 5)).toBe(64);
});

test("keys move the cursor as in a spreadsheet, and stop at the edges", () => {
  const move = (key, far = false) => moved({ row: 5, column: 1 }, key, far, { row: 99, column: 3 }, 10);
  expect(move("ArrowDown")).toEqual({ row: 6, column: 1 });
  expect(move("ArrowDown", true)).toEqual({ row: 99, column: 1 });
  expect(move("PageUp")).toEqual({ row: 0, column: 1 });
  expect(move("End")).toEqual({ row: 5, column: 3 });
  expect(move("Home", true)).toEqual({ row: 0, column: 0 });
  expect(move("x")).toBeNull();
});

test("long text gives way in a narrow table, and every column gains in a wide one", () => {
  const columns = ["id", "text"].map((name, cell) => ({ name, cell, added: false }));
  const sample = [{ cells: ["1", "long ".repeat(50)] }];
  expect(fitWidths(columns, sample, 400)).toEqual([80, 320]);
  expect(fitWidths(columns, sample, 1000)).toEqual([280, 720]);
});
