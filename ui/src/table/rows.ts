import {
  keepPreviousData,
  type UseQueryOptions,
  type UseQueryResult,
  useQueries,
  useQuery,
} from "@tanstack/react-query";
import { call } from "@/api/commands";
import { query, queryClient } from "@/api/queries";
import type { NodeId, RowId, RowQuery, RowView, RowWindow, TableRef, View } from "@/api/types";
import { range } from "@/lib/numbers";
import { useDebounced } from "@/lib/useDebounced";
import { useWorkflow, useWorkflowId } from "@/workflow/document";
import { type End, MAIN, sourcesOf } from "@/workflow/wires";

/** The rows of a table as a view shows them. A row's place among them is its position. */
export type RowSource = { table: TableRef; view: View };

/** A stretch of positions, with both ends included. */
export type Span = { top: number; bottom: number };

export function spanQuery({ view }: RowSource, { top, bottom }: Span): RowQuery {
  return { ...view, offset: top, limit: bottom - top + 1 };
}

const PAGE_SIZE = 100;
const NEAR_PAGES = 3;
const REST_MS = 50;

export function everyRow(table: TableRef): RowSource {
  return { table, view: {} };
}

/** Whether it is a table of the open workflow as it stands, and not one that a run left or one of records. */
export function isCurrent({ workflow, run }: TableRef): boolean {
  return workflow !== null && run === undefined;
}

/** The table on an output port of the open workflow, as it stands now. */
export function useTableAt(end: End): TableRef {
  return { workflow: useWorkflowId(), ...end };
}

/** What is wired to a node's main input, or the rows that it has pinned. */
export function useInputTable(node: NodeId, pinned = false): TableRef | null {
  const workflow = useWorkflowId();
  const [source] = sourcesOf(useWorkflow(), { node, port: MAIN });
  if (!source) return null;
  return pinned ? { workflow, node, port: "#input", pinned } : { workflow, ...source };
}

function pageQuery(source: RowSource | null, page: number): UseQueryOptions<RowWindow | null> {
  if (!source) return { queryKey: ["no table", page], queryFn: () => null };
  const { table, view } = source;
  return query("read_rows", { table, query: { ...view, offset: page * PAGE_SIZE, limit: PAGE_SIZE } });
}

/** The ids of the rows at these positions. A few are taken from the screen, since their table may have changed. */
export async function idsAt(source: RowSource, span: Span): Promise<RowId[]> {
  const shownAt = (position: number): RowId | undefined =>
    queryClient.getQueryData<RowWindow>(pageQuery(source, Math.floor(position / PAGE_SIZE)).queryKey)?.rows[
      position % PAGE_SIZE
    ]?.id;
  const shown = span.bottom - span.top < PAGE_SIZE ? range(span.top, span.bottom + 1).map(shownAt) : [undefined];
  return shown.every((id) => id !== undefined)
    ? shown
    : call("row_ids", { table: source.table, query: spanQuery(source, span) });
}

/** The first rows, with the table's columns and counts. Null while there is no such table. */
export function useFirstPage(source: RowSource | null): UseQueryResult<RowWindow | null> {
  return useQuery({ ...pageQuery(source, 0), placeholderData: keepPreviousData });
}

/** Fetches the pages that hold these positions. A row is undefined until its page arrives. */
export function useRowsAt(source: RowSource | null, positions: number[]): (position: number) => RowView | undefined {
  const pageOf = (position: number): number => Math.floor(position / PAGE_SIZE);
  const pages = [...new Set(positions.map(pageOf))];
  // Dragging the scrollbar passes a page in every frame, and each would be left before it arrived.
  const restedAt = useDebounced(pages[0] ?? 0, REST_MS);
  const isNear = Math.abs((pages[0] ?? 0) - restedAt) <= NEAR_PAGES;
  const results = useQueries({ queries: pages.map((page) => ({ ...pageQuery(source, page), enabled: isNear })) });
  return (position) => results[pages.indexOf(pageOf(position))]?.data?.rows[position % PAGE_SIZE];
}
