import { type ReactNode, useState } from "react";
import type { Node } from "@/api/types";
import { Button } from "@/components/Button";
import { Select } from "@/components/Select";
import { RunMenu } from "@/run/RunMenu";
import { useIsRunning } from "@/run/runs";
import { useAnalysis, useNodePreview } from "@/workflow/analysis";
import { kindOf, useWorkflow } from "@/workflow/document";
import { MAIN, targetsOf } from "@/workflow/wires";
import { NoTable } from "./NoTable";
import { useTableAt } from "./rows";
import { TableView } from "./TableView";

type Props = { node: Node; title: string; children?: ReactNode };

/** A node's output as it stands or, where that is stale, as the last run left it. */
export function NodeTable({ node, title, children }: Props): ReactNode {
  const workflow = useWorkflow();
  const preview = useNodePreview(node.id);
  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  const running = useIsRunning();
  const [wantsLastRun, setWantsLastRun] = useState(false);
  const [wantedPort, setPort] = useState(MAIN);

  const ports =
    kindOf(node)?.outputs.filter((port) => port === MAIN || targetsOf(workflow, { node: node.id, port }).length > 0) ??
    [];
  const current = useTableAt({ node: node.id, port: ports.includes(wantedPort) ? wantedPort : MAIN });
  const earlier = preview?.state === "stale" && !running && lastRun?.nodes[node.id] ? lastRun.run : undefined;
  const table = wantsLastRun && earlier !== undefined ? { ...current, run: earlier } : current;

  return (
    <TableView title={title} table={table} absent={<NoTable node={node.id} />}>
      {ports.length > 1 && (
        <Select
          label="Output port"
          className="control w-28"
          choices={ports.map((port) => ({ value: port, label: port }))}
          value={current.port}
          onChange={setPort}
        />
      )}
      {earlier !== undefined && (
        <Button
          variant={wantsLastRun ? "warning" : "plain"}
          title={preview?.reason ?? undefined}
          onClick={() => setWantsLastRun(!wantsLastRun)}
        >
          {wantsLastRun ? "Showing last run · Back" : "Show last run"}
        </Button>
      )}
      {preview && preview.failed > 0 && !running && (
        <RunMenu>
          <Button>Retry failed</Button>
        </RunMenu>
      )}
      {children}
    </TableView>
  );
}
