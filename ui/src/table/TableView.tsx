import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { RowFilter, RowWindow, TableRef } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { TextInput } from "@/components/inputs";
import { type Choice, Segmented } from "@/components/Segmented";
import { notifySaved } from "@/components/toasts";
import { count, plural } from "@/lib/format";
import { useDebounced } from "@/lib/useDebounced";
import { columnsOf } from "./columns";
import { Grid } from "./grid/Grid";
import { RowInspector } from "./RowInspector";
import { everyRow, type RowSource, useFirstPage } from "./rows";

type Props = {
  title: string;
  table: TableRef;
  /** Shown while there is no such table. */
  absent: ReactNode;
  /** Shown between the bar and the rows. */
  notice?: ReactNode;
  /** More controls for the bar. */
  children?: ReactNode;
};

/** A table with its filters, search and row inspector. */
export function TableView({ title, table, absent, notice, children }: Props): ReactNode {
  const [filter, setFilter] = useState<RowFilter>("all");
  const [typed, setTyped] = useState("");
  const source = { table, filter, search: useDebounced(typed, 200) };
  const { data: whole, error, isPending } = useFirstPage(everyRow(table));
  const matching = useFirstPage(source).data?.matching ?? 0;
  const showAll = (): void => {
    setFilter("all");
    setTyped("");
  };

  const body = (): ReactNode => {
    if (error) return <EmptyState title="These rows could not be read" hint={error.message} />;
    if (!whole) return isPending ? null : absent;
    if (whole.counts.rows === 0)
      return <EmptyState title="This table has no rows" hint="Check the node's settings and its input." />;
    if (matching === 0) {
      return (
        <EmptyState title="No rows match">
          <Button onClick={showAll}>Show all rows</Button>
        </EmptyState>
      );
    }
    return <Rows title={title} source={source} whole={whole} matching={matching} />;
  };

  return (
    <section aria-label={title} className="flex h-full min-w-0 flex-col">
      <PaneBar title={title}>
        {whole && (
          <Segmented label="Rows to show" choices={filtersFor(whole, filter)} value={filter} onChange={setFilter} />
        )}
        {whole?.incomplete && <span className="truncate text-warn">Incomplete: {whole.incomplete}</span>}
        <Spacer />
        {whole && source.search && (
          <span className="whitespace-nowrap text-muted">{plural(matching, "row")} found</span>
        )}
        {whole && (
          <TextInput
            type="search"
            label="Search rows"
            placeholder="Search rows"
            className="control w-48"
            value={typed}
            onChange={setTyped}
          />
        )}
        {children}
        {whole && (
          <Button onClick={() => call("save_table", { table }).then(notifySaved("Table saved"))}>Save as…</Button>
        )}
      </PaneBar>
      {whole && notice}
      {body()}
    </section>
  );
}

type RowsProps = { title: string; source: RowSource; whole: RowWindow; matching: number };

function Rows({ title, source, whole, matching }: RowsProps): ReactNode {
  const [wanted, setPosition] = useState(0);
  const [inspecting, setInspecting] = useState(false);
  const profiles = useCommand("profile_columns", { table: source.table }).data ?? [];
  const columns = columnsOf(whole.columns, source.table.node);
  const position = Math.min(wanted, matching - 1);
  const stopInspecting = (): void => setInspecting(false);
  return (
    <div className="flex min-h-0 flex-1">
      <Grid
        label={`Rows of ${title}`}
        source={source}
        rowCount={matching}
        columns={columns}
        sample={whole.rows}
        profiles={profiles}
        position={position}
        onPosition={setPosition}
        onOpen={() => setInspecting(true)}
        onEscape={inspecting ? stopInspecting : undefined}
      />
      {inspecting && <RowInspector source={source} position={position} columns={columns} onClose={stopInspecting} />}
    </div>
  );
}

/** A filter is offered while it has rows, or is in use. */
function filtersFor({ counts, unsure }: RowWindow, chosen: RowFilter): Choice<RowFilter>[] {
  const filters: (Choice<RowFilter> & { rows: number })[] = [
    { value: "all", label: "All", rows: counts.rows },
    { value: "unsure", label: "Unsure", rows: unsure },
    { value: "failed", label: "Failed", rows: counts.failed, className: "text-bad" },
    { value: "notRun", label: "Not run", rows: counts.notRun },
  ];
  return filters
    .filter(({ value, rows }) => rows > 0 || value === chosen)
    .map((filter) => ({ ...filter, label: `${filter.label} ${count(filter.rows)}` }));
}
