import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { SideBySide, Split } from "@/components/Split";
import { NodeTable } from "@/table/NodeTable";
import { NoTable } from "@/table/NoTable";
import { useInputTable } from "@/table/rows";
import { TableView } from "@/table/TableView";
import { PinnedRows } from "./PinnedRows";
import { endTitle } from "./SourcePicker";
import { canBeTested, type Testing } from "./useTesting";

export function DataTab({ node, testing }: { node: Node; testing: Testing }): ReactNode {
  const table = useInputTable(node.id);
  const output = <NodeTable node={node} title="Output" />;
  if (!table) return output;
  const ticks = canBeTested(node) ? testing.ticks : undefined;
  const input = (
    <TableView
      title={`Input from ${endTitle(table)}`}
      table={table}
      ticks={ticks}
      absent={<NoTable node={table.node} />}
    />
  );
  const pinned = ticks && (
    <PinnedRows node={node} input={table} ticked={ticks.ids} onAdded={() => testing.setPinned(true)} />
  );
  const top = pinned ? <SideBySide name="pinned" initialPercent={58} left={input} right={pinned} /> : input;
  return <Split name="data" initialPercent={50} top={top} bottom={output} />;
}
