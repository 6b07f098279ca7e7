import { useState } from "react";
import { call } from "@/api/commands";
import type { Focus, Node, RowId, RunReport, TableRef } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { plural, usdRange } from "@/lib/format";
import { announce } from "@/run/announce";
import { startRun, useIsRunning } from "@/run/runs";
import { useNodeOutline, useProblems } from "@/workflow/analysis";
import { currentId, nodeTitle, useWorkflow, useWorkflowId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { type TickedRows, useTicks } from "./useTicks";

/** Trying a node on a few of its input rows. */
export type Testing = {
  input: TableRef | null;
  wholeTable: boolean;
  ticks: TickedRows;
  /** The index of the input row whose prompt and answer are shown. */
  sample: number;
  setSample: (index: number) => void;
  /** False while the node has problems or a run is in progress. */
  ready: boolean;
  last: RunReport | null;
  /** `fresh` asks again rather than reusing an answer. */
  test: (rows: RowId[], fresh: boolean) => Promise<void>;
};

export function useTesting(node: Node): Testing {
  const workflow = useWorkflowId();
  const [source] = sourcesOf(useWorkflow(), { node: node.id, port: MAIN });
  const input = source ? { workflow, ...source } : null;
  const wholeTable = useNodeOutline(node.id)?.wholeTable ?? false;
  const ticks = useTicks(`ticks/${workflow}/${node.id}`, input);
  const problems = useProblems((problem) => problem.node === node.id);
  const running = useIsRunning();
  const [last, setLast] = useState<RunReport | null>(null);
  const [chosenSample, setSample] = useState<number | null>(null);

  const test = async (rows: RowId[], fresh: boolean): Promise<void> => {
    const focus = { node: node.id, rows: wholeTable ? [] : rows, fresh };
    await flush();
    if (!(await agreesToUpstreamCost(focus))) return;
    const report = await startRun({ focus });
    setLast(report);
    // Answers and failed rows show in place; only a test that could not finish needs telling.
    if (report.status === "failed" || report.status === "paused") announce(report);
  };
  return {
    input,
    wholeTable,
    ticks,
    sample: chosenSample ?? ticks.indexes[0] ?? 0,
    setSample,
    ready: problems.length === 0 && !running,
    last,
    test,
  };
}

async function agreesToUpstreamCost(focus: Focus): Promise<boolean> {
  const quote = await call("quote_run", { id: currentId(), request: { focus } });
  const lines = Object.entries(quote.nodes)
    .filter(([id, { calls, highUsd }]) => id !== focus.node && calls > 0 && highUsd !== 0)
    .map(([id, estimate]) => `${nodeTitle(id)}: ${plural(estimate.calls, "call")}, ${usdRange(estimate)}`);
  if (lines.length === 0) return true;
  return confirm({
    title: "This test needs earlier nodes to run first",
    body: lines.join("\n"),
    action: `Test · ${usdRange(quote)}`,
  });
}
