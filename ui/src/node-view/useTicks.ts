import type { RowId, RowView, TableRef } from "@/api/types";
import { useRemembered } from "@/lib/remembered";
import type { Ticks } from "@/table/grid/GridRow";
import { everyRow, useRowsAt } from "@/table/rows";

export type TickedRows = Ticks & { ids: RowId[]; indexes: number[] };

type Tick = { id: RowId; index: number };

/**
 * The input rows ticked for a test, remembered under `key`. A tick lapses when its row is no longer where it was, and
 * the first row stands in for ticks that have all lapsed or were never made.
 */
export function useTicks(key: string, input: TableRef | null): TickedRows {
  const [stored, setStored] = useRemembered<Tick[] | null>(key, null);
  const rowAt = useRowsAt(input && everyRow(input), [0, ...(stored ?? []).map(({ index }) => index)]);
  const standing = stored?.filter(({ id, index }) => rowAt(index)?.id === id) ?? [];
  const first = rowAt(0);
  const ticks = standing.length === 0 && stored?.length !== 0 && first ? [{ id: first.id, index: 0 }] : standing;
  const has = (row: RowView): boolean => ticks.some(({ id }) => id === row.id);

  return {
    ids: ticks.map(({ id }) => id),
    indexes: ticks.map(({ index }) => index),
    has,
    toggle(row) {
      if (row)
        setStored(has(row) ? ticks.filter(({ id }) => id !== row.id) : [...ticks, { id: row.id, index: row.index }]);
    },
  };
}
