import { type ReactNode, useState } from "react";
import type { Node, NodePreview } from "@/api/types";
import { Button } from "@/components/Button";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { RetryButton } from "@/run/RetryButton";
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
  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  const preview = useNodePreview(node.id);
  // A run in progress is about to make the preview's verdict untrue.
  const verdict = useIsRunning() ? undefined : preview;
  const [wantsLastRun, setWantsLastRun] = useState(false);
  const [wantedPort, setPort] = useState(MAIN);

  const inUse = (port: string): boolean => port === MAIN || targetsOf(workflow, { node: node.id, port }).length > 0;
  const ports = kindOf(node)?.outputs.filter(inUse) ?? [];
  const current = useTableAt({ node: node.id, port: ports.includes(wantedPort) ? wantedPort : MAIN });
  const earlier = verdict?.state === "stale" && lastRun?.nodes[node.id] ? lastRun.run : undefined;
  const showsLastRun = wantsLastRun && earlier !== undefined;

  const notice = verdict && (
    <Notice {...verdict} reason={showsLastRun ? "These are the rows as the last run left them." : verdict.reason}>
      {earlier !== undefined && (
        <Button variant="link" className="font-medium underline" onClick={() => setWantsLastRun(!showsLastRun)}>
          {showsLastRun ? "Show current rows" : "Show last run"}
        </Button>
      )}
    </Notice>
  );
  return (
    <TableView
      title={title}
      table={showsLastRun ? { ...current, run: earlier } : current}
      absent={<NoTable node={node.id} />}
      notice={notice}
    >
      {ports.length > 1 && (
        <Select
          label="Output port"
          className="control w-28"
          choices={ports.map((port) => ({ value: port, label: port }))}
          value={current.port}
          onChange={setPort}
        />
      )}
      {verdict && verdict.failed > 0 && <RetryButton />}
      {children}
    </TableView>
  );
}

/** Why the rows beneath are not the finished article. */
function Notice({
  state,
  reason,
  children,
}: Pick<NodePreview, "state" | "reason"> & { children: ReactNode }): ReactNode {
  if (state !== "stale" && state !== "failed") return null;
  return (
    <div className="flex shrink-0 gap-3 border-b bg-sunken px-4 py-1">
      <Message tone={state === "failed" ? "bad" : "warn"}>{reason}</Message>
      {children}
    </div>
  );
}
