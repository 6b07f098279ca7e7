import { useState } from "react";
import { call } from "@/api/commands";
import type { Focus, Node, RowId, RunReport, TableRef } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { plural, usdRange } from "@/lib/format";
import { announce } from "@/run/announce";
import { startRun, useIsRunning } from "@/run/runs";
import { everyRow, useFirstPage, useRowsAt } from "@/table/rows";
import { useNodeOutline, useProblems } from "@/workflow/analysis";
import { currentId, currentWorkflow, kindOf, nodeTitle, useWorkflow, useWorkflowId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { type TickedRows, ticksOf } from "./ticks";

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
  /** Tests the ticked rows, and brings one of them into view. */
  testTicked: () => Promise<void>;
  /** `fresh` asks again rather than reusing an answer. */
  test: (rows: RowId[], fresh: boolean) => Promise<void>;
};

export function canBeTested(node: Node): boolean {
  return ["ai", "tool"].includes(kindOf(node)?.category ?? "");
}

export function useTesting(node: Node): Testing {
  const workflow = useWorkflowId();
  const [source] = sourcesOf(useWorkflow(), { node: node.id, port: MAIN });
  const input = source ? { workflow, ...source } : null;
  const wholeTable = useNodeOutline(node.id)?.wholeTable ?? false;
  const firstRows = useFirstPage(input && everyRow(input)).data?.rows ?? [];
  const ticks = ticksOf(node, firstRows[0]);
  const problems = useProblems((problem) => problem.node === node.id);
  const running = useIsRunning();
  const [last, setLast] = useState<RunReport | null>(null);
  const [chosenSample, setSample] = useState<number | null>(null);

  const sample = chosenSample ?? firstRows.find(ticks.has)?.index ?? 0;
  const sampleRow = useRowsAt(input && everyRow(input), [sample])(sample);

  const test = async (rows: RowId[], fresh: boolean): Promise<void> => {
    const focus = { node: node.id, rows: wholeTable ? [] : rows, fresh };
    await flush();
    if (!(await agreesToUpstreamCost(focus))) return;
    const report = await startRun({ focus });
    setLast(report);
    // Answers and failed rows show in place; only a test that could not finish needs telling.
    if (report.status === "failed" || report.status === "paused") announce(report);
  };
  const testTicked = (): Promise<void> => {
    if (sampleRow && !ticks.has(sampleRow)) setSample(null);
    return test(ticks.ids, false);
  };
  return {
    input,
    wholeTable,
    ticks,
    sample,
    setSample,
    ready: problems.length === 0 && !running,
    last,
    testTicked,
    test,
  };
}

async function agreesToUpstreamCost(focus: Focus): Promise<boolean> {
  // A quote goes through every row, so it is not asked for where no other node could cost anything.
  const isFree = (node: Node): boolean =>
    node.id === focus.node || ["input", "output"].includes(kindOf(node)?.category ?? "");
  if (currentWorkflow().nodes.every(isFree)) return true;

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
