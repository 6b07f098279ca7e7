import { type ReactNode, useState } from "react";
import type { Node, NodePreview, RunReport } from "@/api/types";
import { Button } from "@/components/Button";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { count } from "@/lib/format";
import { RetryButton } from "@/run/RetryButton";
import { useIsRunning } from "@/run/runs";
import { useAnalysis, useNodePreview } from "@/workflow/analysis";
import { useOutputs } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";
import { NoTable } from "./NoTable";
import { OutOfDate } from "./OutOfDate";
import { useTableAt } from "./rows";
import { TableView } from "./TableView";

type Props = {
  node: Node;
  title: string;
  /** A test of the whole workflow, to show instead. */
  trial?: RunReport | null;
  children?: ReactNode;
};

/** A node's output as it stands or, where that is stale, as the last run left it. */
export function NodeTable({ node, title, trial, children }: Props): ReactNode {
  const outputs = useOutputs(node);

  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  const preview = useNodePreview(node.id);
  // The preview's verdict is not about a run in progress, nor about a test.
  const verdict = useIsRunning() || trial ? undefined : preview;
  const [wantsLastRun, setWantsLastRun] = useState(false);
  const [wantedPort, setPort] = useState(MAIN);

  const counts = (trial?.nodes[node.id] ?? preview)?.ports ?? {};
  const branches = outputs
    .filter(({ port }) => port !== MAIN && counts[port])
    .map(({ port, label }) => ({ value: port, label: `${label} · ${count(counts[port] ?? 0)}` }));
  const current = useTableAt({
    node: node.id,
    port: branches.some(({ value }) => value === wantedPort) ? wantedPort : MAIN,
  });
  const earlier = verdict?.state === "stale" && lastRun?.nodes[node.id] ? lastRun.run : undefined;
  const showsLastRun = wantsLastRun && earlier !== undefined;

  const notice = verdict && (
    <Notice
      {...verdict}
      node={node.id}
      reason={showsLastRun ? "These are the rows as the last run left them." : verdict.reason}
    >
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
      table={{ ...current, run: showsLastRun ? earlier : trial?.run }}
      absent={<NoTable node={node.id} />}
      notice={notice}
    >
      {branches.length > 0 && (
        <Select
          label="Output port"
          className="control w-36"
          choices={[
            { value: MAIN, label: outputs.some(({ port }) => port === MAIN) ? "Main output" : "Every branch" },
            ...branches,
          ]}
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
  node,
  state,
  reason,
  children,
}: Pick<NodePreview, "state" | "reason"> & { node: Node["id"]; children: ReactNode }): ReactNode {
  if (state !== "stale" && state !== "failed") return <OutOfDate node={node} />;
  return (
    <div className="flex shrink-0 gap-3 border-b bg-sunken px-4 py-1">
      <Message tone={state === "failed" ? "bad" : "warn"}>{reason}</Message>
      {children}
    </div>
  );
}
