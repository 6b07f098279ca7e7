import { replaceEqualDeep } from "@tanstack/react-query";
import { createContext, use } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { NodeId, NodeOutline, NodePreview, Outline, Preview, Problem, RunReport } from "@/api/types";
import { amend, currentId, currentWorkflow } from "./document";
import { followRenames, type KnownPorts } from "./renames";

/** What the engine makes of the saved workflow. */
type Analysis = {
  outline: Outline | null;
  preview: Preview | null;
  /** True while `preview`, and so the quote, may be behind the workflow. */
  previewing: boolean;
  /** A test of the whole workflow, which the canvas and the table show in place of `preview`. */
  trial: RunReport | null;
};

export const useAnalysis = create<Analysis>(() => ({ outline: null, preview: null, previewing: false, trial: null }));

/** Replies can overtake each other, and only the one to the latest request counts. */
const latest = { check: 0, preview: 0 };

const knownPorts: KnownPorts = new Map();

export function resetAnalysis(): void {
  knownPorts.clear();
  latest.check++;
  latest.preview++;
  useAnalysis.setState(useAnalysis.getInitialState());
}

export function showTrial(trial: RunReport | null): void {
  useAnalysis.setState({ trial });
}

export async function check(): Promise<void> {
  const checked = currentWorkflow();
  const request = ++latest.check;
  const outline = await call("check_workflow", { id: currentId() });
  if (request !== latest.check) return;
  useAnalysis.setState((state) => ({ outline: replaceEqualDeep(state.outline, outline) }));
  // After a further edit, an undo for one, the outline may describe ports that the workflow no longer has.
  if (checked === currentWorkflow()) amend((workflow) => followRenames(workflow, outline, knownPorts));
  refetch("inspect_prompt", "comparison", "trigger_status");
}

export async function preview(): Promise<void> {
  const request = ++latest.preview;
  useAnalysis.setState({ previewing: true });
  try {
    const ask = (): Promise<Preview | null> => call("preview_workflow", { id: currentId() });
    // An earlier request may reach the engine after this one, and take over from it.
    const result = (await ask()) ?? (request === latest.preview ? await ask() : null);
    if (request !== latest.preview || result === null) return;
    useAnalysis.setState((state) => ({ preview: replaceEqualDeep(state.preview, result) }));
    refetch(
      "profile_columns",
      "inspect_row",
      "inspect_answer",
      "column_values",
      "inspect_prompt",
      "quote_run",
      "quote_resume",
    );
    await refetch("read_rows");
  } finally {
    if (request === latest.preview) useAnalysis.setState({ previewing: false });
  }
}

export function useNodeOutline(id: NodeId): NodeOutline | undefined {
  return useAnalysis((state) => state.outline?.nodes[id] ?? state.outline?.inner[id]);
}

/** Whether the node is disabled, or cut off by one that is. */
export function useIsSkipped(id: NodeId): boolean {
  return useAnalysis((state) => state.outline?.skipped.includes(id) ?? false);
}

export function useNodePreview(id: NodeId): NodePreview | undefined {
  return useAnalysis((state) => state.preview?.nodes[id]);
}

/** Around a form that draws a variant of a node, its problems take the place of the workflow's. */
export const OtherProblems = createContext<Problem[] | null>(null);

export function useProblems(keep: (problem: Problem) => boolean = () => true): Problem[] {
  const others = use(OtherProblems);
  return useAnalysis(useShallow((state) => (others ?? state.outline?.problems)?.filter(keep) ?? []));
}
