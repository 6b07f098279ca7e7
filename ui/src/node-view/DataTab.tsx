import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { Split } from "@/components/Split";
import { NodeTable } from "@/table/NodeTable";
import { NoTable } from "@/table/NoTable";
import { TableView } from "@/table/TableView";
import { useWorkflow, useWorkflowId } from "@/workflow/document";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { endTitle } from "./SourcePicker";

export function DataTab({ node }: { node: Node }): ReactNode {
  const workflow = useWorkflowId();
  const [source] = sourcesOf(useWorkflow(), { node: node.id, port: MAIN });
  const output = <NodeTable node={node} title="Output" />;
  if (!source) return output;
  const input = (
    <TableView
      title={`Input from ${endTitle(source)}`}
      table={{ workflow, ...source }}
      absent={<NoTable node={source.node} />}
    />
  );
  return <Split name="data" initialPercent={45} top={input} bottom={output} />;
}
