import { clamp } from "@/lib/numbers";

export const ROW_HEIGHT = 32;

/** Browsers cap an element's height, and lose whole pixels well before the cap. */
const TALLEST = 8_000_000;
export const OVERSCAN = 3;

/** Rows too many to stand at their true height share a shorter element, and each pixel of it counts for `scale`. */
export type Track = { rows: number; viewport: number; height: number; scale: number };

export function trackFor(rows: number, viewport: number): Track {
  const full = rows * ROW_HEIGHT;
  if (full <= TALLEST) return { rows, viewport, height: full, scale: 1 };
  return { rows, viewport, height: TALLEST, scale: (full - viewport) / (TALLEST - viewport) };
}

/** The rows to draw, from `start` up to `end`. Row `n` stands at `n * ROW_HEIGHT - lift` in the element. */
export function rowsInView(
  { rows, viewport, height, scale }: Track,
  scrollTop: number,
): { start: number; end: number; lift: number } {
  const top = clamp(scrollTop, 0, height - viewport);
  const offset = Math.round(top * scale);
  return {
    start: Math.max(0, Math.floor(offset / ROW_HEIGHT) - OVERSCAN),
    end: Math.min(rows, Math.ceil((offset + viewport) / ROW_HEIGHT) + OVERSCAN),
    lift: offset - Math.round(top),
  };
}

/** The nearest scroll position at which the whole of `row` is in view. */
export function scrollToShow({ viewport, scale }: Track, scrollTop: number, row: number): number {
  const atTop = Math.floor((row * ROW_HEIGHT) / scale);
  const atBottom = Math.ceil(((row + 1) * ROW_HEIGHT - viewport) / scale);
  return Math.min(atTop, Math.max(atBottom, scrollTop));
}
