import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { RowFilter, RowWindow, TableRef, View } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { TextInput } from "@/components/inputs";
import { type Choice, Segmented } from "@/components/Segmented";
import { notifySaved } from "@/components/toasts";
import { count, plural } from "@/lib/format";
import { useDebounced } from "@/lib/useDebounced";
import { LapsedNotice } from "./answer/LapsedNotice";
import type { Ticks } from "./grid/Grid";
import { runSelected } from "./menus";
import { NoRows } from "./NoTable";
import { everyRow, isCurrent, type Span, useFirstPage } from "./rows";
import { TableRows } from "./TableRows";
import { ViewChips } from "./view/ViewChips";

type Props = {
  title: string;
  table: TableRef;
  /** Shown while there is no such table. */
  absent: ReactNode;
  /** Shown between the bar and the rows. */
  notice?: ReactNode;
  ticks?: Ticks;
  /** More controls for the bar. */
  children?: ReactNode;
};

/** A table with its filters, search and row inspector. */
export function TableView({ title, table, absent, notice, ticks, children }: Props): ReactNode {
  const [chosen, setView] = useState<View>({});
  const [typed, setTyped] = useState("");
  const [selected, setSelected] = useState<Span | null>(null);
  const view = { ...chosen, search: useDebounced(typed, 200) || undefined };
  const source = { table, view };
  const { data: whole, error, isPending } = useFirstPage(everyRow(table));
  const viewed = useFirstPage(source);
  const matching = viewed.data?.matching ?? 0;
  const filter = view.filter ?? "all";
  const selectedRows = selected && matching > 0 && isCurrent(table) ? selected.bottom - selected.top + 1 : 0;
  const tally = viewed.isPlaceholderData ? "Working…" : `${plural(matching, "row")} found`;
  const showAll = (): void => {
    setView({ sort: view.sort });
    setTyped("");
  };

  const body = (): ReactNode => {
    if (error) return <EmptyState title="These rows could not be read" hint={error.message} />;
    if (!whole) return isPending ? null : absent;
    if (whole.counts.rows === 0) return <NoRows window={whole} />;
    if (matching === 0) {
      return viewed.isPending ? null : (
        <EmptyState title="No rows match" hint={viewed.error?.message}>
          <Button onClick={showAll}>Show all rows</Button>
        </EmptyState>
      );
    }
    const shown = { source, rows: matching, setView };
    return <TableRows title={title} shown={shown} whole={whole} ticks={ticks} onSelection={setSelected} />;
  };

  return (
    <section aria-label={title} className="flex h-full min-w-0 flex-col">
      <PaneBar title={title}>
        {whole && (
          <Segmented
            label="Rows to show"
            choices={filtersFor(whole, filter)}
            value={filter}
            onChange={(next) => setView({ ...chosen, filter: next })}
          />
        )}
        {whole?.incomplete && <span className="truncate text-warn">Incomplete: {whole.incomplete}</span>}
        <Spacer />
        {selected && selectedRows > 1 && (
          <Button onClick={() => runSelected(source, selected)}>Run {plural(selectedRows, "selected row")}…</Button>
        )}
        {whole && view.search && <span className="truncate text-muted">{tally}</span>}
        {whole && (
          <TextInput
            type="search"
            label="Search rows"
            placeholder="Search rows"
            className="control w-48 min-w-24"
            value={typed}
            onChange={setTyped}
          />
        )}
        {children}
        {whole && (
          <Button
            title="Saves every row, whatever the filters"
            onClick={() => call("save_table", { table }).then(notifySaved("Table saved"))}
          >
            Save as…
          </Button>
        )}
      </PaneBar>
      {whole && (
        <ViewChips view={chosen} onChange={setView}>
          <span role="status" className="pl-1 text-muted">
            {(viewed.isPlaceholderData || matching < whole.counts.rows) && tally}
          </span>
        </ViewChips>
      )}
      {whole && isCurrent(table) && <LapsedNotice node={table.node} lapsed={whole.lapsed} />}
      {whole && notice}
      {body()}
    </section>
  );
}

/** A filter is offered while it has rows, or is in use. */
function filtersFor({ counts, unsure, corrected }: RowWindow, chosen: RowFilter): Choice<RowFilter>[] {
  const filters: (Choice<RowFilter> & { rows: number })[] = [
    { value: "all", label: "All", rows: counts.rows },
    { value: "unsure", label: "Unsure", rows: unsure },
    { value: "corrected", label: "Checked", rows: corrected },
    { value: "failed", label: "Failed", rows: counts.failed, className: "text-bad" },
    { value: "notRun", label: "Not run", rows: counts.notRun },
  ];
  return filters
    .filter(({ value, rows }) => rows > 0 || value === chosen)
    .map((filter) => ({ ...filter, label: `${filter.label} ${count(filter.rows)}` }));
}
