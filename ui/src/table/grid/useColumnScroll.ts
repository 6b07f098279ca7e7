import { useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useMemo, useState } from "react";
import type { RowView } from "@/api/types";
import { sum } from "@/lib/numbers";
import { type Column, fitWidths } from "../columns";

const NARROWEST = 48;

/** A column that is in view, and where it stands. */
export type PlacedColumn = { column: Column; index: number; left: number; width: number };

type Options = { columns: Column[]; sample: RowView[]; gutter: number; room: number };

type ColumnScroll = {
  width: number;
  placed: PlacedColumn[];
  shows: (index: number) => boolean;
  boxOf: (index: number) => { left: number; width: number };
  resize: (index: number, by: number) => void;
  show: (index: number) => void;
};

/** Sizes and virtualises the columns of `scroller`, beside a gutter that stays in view. */
export function useColumnScroll(
  scroller: RefObject<HTMLElement | null>,
  { columns, sample, gutter, room }: Options,
): ColumnScroll {
  const [chosen, setChosen] = useState(new Map<string, number>());
  const fitted = useMemo(() => fitWidths(columns, sample, room - gutter), [columns, sample, room, gutter]);
  const widths = columns.map(({ name }, index) => chosen.get(name) ?? fitted[index] ?? 0);
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => widths[index] ?? 0,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 2,
  });

  const layout = widths.join();
  useLayoutEffect(() => {
    if (layout) virtualizer.measure();
  }, [layout, virtualizer]);

  // The columns that a node added come last, and are what the user is here to see.
  const showAdded = useEffectEvent(() => {
    const firstAdded = columns.findIndex(({ added }) => added);
    if (firstAdded > 0) scroller.current?.scrollTo({ left: sum(widths.slice(0, firstAdded)) });
  });
  const measured = room > 0;
  useEffect(() => {
    if (measured) showAdded();
  }, [measured]);

  const items = virtualizer.getVirtualItems();
  const placed = useMemo(
    () =>
      items.flatMap(({ index, start, size }) => {
        const column = columns[index];
        return column ? [{ column, index, left: start, width: size }] : [];
      }),
    [items, columns],
  );

  return {
    width: gutter + sum(widths),
    placed,
    shows: (wanted) => placed.some(({ index }) => index === wanted),
    boxOf: (index) => ({ left: gutter + sum(widths.slice(0, index)), width: widths[index] ?? 0 }),
    resize(index, by) {
      const name = columns[index]?.name;
      if (name !== undefined)
        setChosen((old) => new Map(old).set(name, Math.max(NARROWEST, (old.get(name) ?? fitted[index] ?? 0) + by)));
    },
    show: (index) => virtualizer.scrollToIndex(index),
  };
}
