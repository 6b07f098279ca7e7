import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { plural } from "@/lib/format";
import { columnsOf } from "@/table/columns";
import { Grid } from "@/table/grid/Grid";
import { NoTable } from "@/table/NoTable";
import { everyRow, useFirstPage } from "@/table/rows";
import { nodeTitle } from "@/workflow/document";
import { MAIN } from "@/workflow/wires";
import { SourcePicker } from "./SourcePicker";
import type { Testing } from "./useTesting";

type Props = { node: Node; testing: Testing };

/** The rows that go into a node, to tick for a test. */
export function InputPane({ node, testing: { input, ticks, wholeTable, sample, setSample } }: Props): ReactNode {
  const source = input && everyRow(input);
  const page = useFirstPage(source).data;
  return (
    <section aria-label="Input" className="flex flex-col">
      <PaneBar title="Input">
        {input && page && (
          <span className="truncate text-muted">
            {plural(page.counts.rows, "row")} from {nodeTitle(input.node)}
          </span>
        )}
        <Spacer />
        {!wholeTable && ticks.ids.length > 1 && (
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
      {source && page && (
        <Grid
          label="Input rows"
          source={source}
          rowCount={page.matching}
          columns={columnsOf(page.columns, node.id)}
          sample={page.rows}
          ticks={wholeTable ? undefined : ticks}
          position={sample}
          onPosition={setSample}
        />
      )}
    </section>
  );
}
