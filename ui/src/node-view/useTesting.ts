import { useState } from "react";
import type { Node, RunReport, TableRef } from "@/api/types";
import { useIsRunning } from "@/run/runs";
import { testRows, useLastTest } from "@/run/testRows";
import { everyRow, useFirstPage, useInputTable, useRowsAt, useTableAt } from "@/table/rows";
import { useNodeOutline, useProblems } from "@/workflow/analysis";
import { kindOf } from "@/workflow/document";
import { MAIN } from "@/workflow/wires";
import { type TickedRows, ticksOf } from "./ticks";

/** Trying a node on a few rows: ticked ones of its input, or those that it has pinned. */
export type Testing = {
  pinned: boolean;
  setPinned: (pinned: boolean) => void;
  input: TableRef | null;
  output: TableRef;
  wholeTable: boolean;
  ticks: TickedRows;
  /** How many rows a test is of, where the node works on each. */
  rows: number;
  /** The index of the input row whose prompt and answer are shown. */
  sample: number;
  setSample: (index: number) => void;
  /** False while the node has problems or a run is in progress. */
  ready: boolean;
  last: RunReport | null;
  /** Tests those rows, and brings one of them into view. */
  test: () => Promise<void>;
};

export function canBeTested(node: Node): boolean {
  return ["ai", "tool"].includes(kindOf(node)?.category ?? "");
}

export function useTesting(node: Node): Testing {
  const [prefersPinned, setPrefersPinned] = useState(true);
  const pinnedRows = node.pinned?.length ?? 0;
  const pinned = prefersPinned && pinnedRows > 0;
  const input = useInputTable(node.id, pinned);
  const wired = useInputTable(node.id);
  const firstRows = useFirstPage(wired && everyRow(wired)).data?.rows ?? [];
  const ticks = ticksOf(node, firstRows[0]);
  const wholeTable = useNodeOutline(node.id)?.wholeTable ?? false;
  const problems = useProblems((problem) => problem.node === node.id);
  const running = useIsRunning();
  const [chosenSample, setSample] = useState<number | null>(null);

  const sample = pinned
    ? Math.min(chosenSample ?? 0, pinnedRows - 1)
    : (chosenSample ?? firstRows.find(ticks.has)?.index ?? 0);
  const sampleRow = useRowsAt(input && everyRow(input), [sample])(sample);

  return {
    pinned,
    setPinned(next) {
      setPrefersPinned(next);
      setSample(null);
    },
    input,
    output: { ...useTableAt({ node: node.id, port: MAIN }), pinned },
    wholeTable,
    ticks,
    rows: pinned ? pinnedRows : ticks.ids.length,
    sample,
    setSample,
    ready: problems.length === 0 && !running,
    last: useLastTest(node.id),
    test() {
      if (!pinned && sampleRow && !ticks.has(sampleRow)) setSample(null);
      return testRows({ node: node.id, rows: wholeTable || pinned ? [] : ticks.ids, fresh: false, pinned });
    },
  };
}
