import { type RefObject, useEffect, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import { range } from "@/lib/numbers";
import { OVERSCAN, ROW_HEIGHT, rowsInView, scrollToShow, trackFor } from "./scroll";

type RowScroll = {
  width: number;
  height: number;
  pageRows: number;
  positions: number[];
  /** A position a screenful away on each side, to fetch before it is scrolled to. */
  ahead: number[];
  /** Where the first of `positions` stands. */
  top: number;
  topOf: (position: number) => number;
  /** Differs among the rows in view, and passes from a row that leaves to one that comes, with its elements. */
  slotOf: (position: number) => number;
  show: (position: number) => void;
};

/** Virtualises the rows of `scroller`, beneath a header that stays in view. */
export function useRowScroll(scroller: RefObject<HTMLElement | null>, rows: number, headerHeight: number): RowScroll {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [scrollTop, setScrollTop] = useState(0);
  const track = trackFor(rows, Math.max(0, size.height - headerHeight));
  const { start, end, lift } = rowsInView(track, scrollTop);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    // Drawn before the next paint, or the rows would lag a frame behind the scrollbar.
    const follow = (): void => flushSync(() => setScrollTop(element.scrollTop));
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    element.addEventListener("scroll", follow);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", follow);
    };
  }, [scroller]);

  useEffect(() => {
    const element = scroller.current;
    if (!element || track.scale === 1) return;
    // On a shortened track the wheel would otherwise skip rows.
    const slow = (event: WheelEvent): void => {
      event.preventDefault();
      element.scrollBy(event.deltaX, Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / track.scale));
    };
    element.addEventListener("wheel", slow, { passive: false });
    return () => element.removeEventListener("wheel", slow);
  }, [scroller, track.scale]);

  return {
    width: size.width,
    height: track.height,
    pageRows: Math.max(1, Math.floor(track.viewport / ROW_HEIGHT)),
    positions: range(start, end),
    ahead: [2 * start - end, 2 * end - start].filter((position) => position >= 0 && position < rows),
    top: start * ROW_HEIGHT - lift,
    topOf: (position) => position * ROW_HEIGHT - lift,
    slotOf: (position) => position % (Math.ceil(track.viewport / ROW_HEIGHT) + 2 * OVERSCAN + 1),
    show(position) {
      const element = scroller.current;
      if (element) element.scrollTop = scrollToShow(track, element.scrollTop, position);
    },
  };
}
