import { type ReactNode, useMemo } from "react";
import type { Node } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Segmented } from "@/components/Segmented";
import { count, plural } from "@/lib/format";
import { runToHere } from "@/run/RunDialog";
import { columnsOf } from "@/table/columns";
import { Grid } from "@/table/grid/Grid";
import { NoRows, NoTable } from "@/table/NoTable";
import { everyRow, useFirstPage } from "@/table/rows";
import { nodeTitle } from "@/workflow/document";
import { MAIN } from "@/workflow/wires";
import { SourcePicker } from "./SourcePicker";
import { useReadFirst } from "./useReadFirst";
import type { Testing } from "./useTesting";

type Props = { node: Node; testing: Testing; onTypeRows: () => void };

/** The rows that go into a node, to tick for a test, or those that it has pinned. */
export function InputPane({ node, testing, onTypeRows }: Props): ReactNode {
  const { input, pinned, setPinned, ticks, wholeTable, sample, setSample } = testing;
  const source = input && everyRow(input);
  const page = useFirstPage(source).data;
  const columns = useReadFirst(
    node,
    useMemo(() => columnsOf(page?.columns ?? [], node.id), [page?.columns, node.id]),
  );
  const hasTicks = !wholeTable && !pinned;
  return (
    <section aria-label="Input" className="flex h-full flex-col">
      <PaneBar title="Input">
        {node.pinned?.length ? (
          <Segmented
            label="Rows to test on"
            choices={[
              { value: true, label: `Pinned ${count(node.pinned.length)}` },
              { value: false, label: "Wired" },
            ]}
            value={pinned}
            onChange={setPinned}
          />
        ) : (
          input &&
          page && (
            <span className="truncate text-muted">
              {plural(page.counts.rows, "row")} from {nodeTitle(input.node)}
            </span>
          )
        )}
        <Spacer />
        {hasTicks && Boolean(node.sample?.length) && (
          <Button variant="link" onClick={ticks.clear}>
            Untick all
          </Button>
        )}
      </PaneBar>
      {!source && (
        <EmptyState title="No rows come in yet" hint="Wire a table to this node, here or on the canvas.">
          <SourcePicker input={{ node: node.id, port: MAIN }} />
        </EmptyState>
      )}
      {source && page === null && <NoTable node={source.table.node} />}
      {source && page?.matching === 0 && (
        <NoRows window={page}>
          {page.incomplete && <Button onClick={() => runToHere(source.table.node)}>Run what is before…</Button>}
          <Button onClick={onTypeRows}>Type a row</Button>
        </NoRows>
      )}
      {source && page && page.matching > 0 && (
        <Grid
          label="Input rows"
          source={source}
          rowCount={page.matching}
          columns={columns}
          sample={page.rows}
          ticks={hasTicks ? ticks : undefined}
          position={sample}
          onPosition={setSample}
        />
      )}
    </section>
  );
}
