import { create } from "zustand";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { KindInfo, Workflow, WorkflowId } from "@/api/types";
import { check, preview, resetAnalysis, showTrial, useAnalysis } from "./analysis";
import { currentId, currentWorkflow, useDocument } from "./document";
import { begin } from "./history";
import { meaningOf } from "./nodes";

/** Saves edits as they are made, and keeps the engine's analysis abreast of them. */

const DEBOUNCE_MS = 250;

export const useSaveState = create<"saved" | "saving" | "failed">(() => "saved");

/** What the library holds; null while no workflow is open. */
let saved: Workflow | null = null;
let saves: Promise<void> = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

useDocument.subscribe(() => {
  if (saved === null) return;
  useSaveState.setState("saving");
  clearTimeout(timer);
  timer = setTimeout(flush, DEBOUNCE_MS);
});

/** True from an edit until the engine's view of the workflow has caught up with it. */
export function useIsBehind(): boolean {
  const previewing = useAnalysis((state) => state.previewing);
  return useSaveState() !== "saved" || previewing;
}

export function attach(id: WorkflowId, workflow: Workflow, kinds: KindInfo[]): void {
  saved = null;
  useDocument.setState({ id, history: begin(workflow), kinds });
  saved = workflow;
  resetAnalysis();
  useAnalysis.setState({ previewing: true });
  reanalyse();
}

export async function detach(): Promise<void> {
  await flush();
  saved = null;
  resetAnalysis();
}

/** Resolves once every edit made so far is in the library. Saves run one at a time, so none can overtake another. */
export function flush(): Promise<void> {
  clearTimeout(timer);
  saves = saves.then(save, save);
  return saves;
}

/** For when something outside the workflow may have changed: a file, a provider, the journal. */
export async function reanalyse(): Promise<void> {
  await flush();
  if (saved !== null) await Promise.all([check(), preview()]);
}

async function save(): Promise<void> {
  const [before, workflow] = [saved, currentWorkflow()];
  if (before !== null && before !== workflow) {
    try {
      await call("save_workflow", { id: currentId(), workflow });
    } catch (error) {
      useSaveState.setState("failed");
      throw error;
    }
    saved = workflow;
    check();
    if (meaningOf(before) !== meaningOf(workflow)) {
      showTrial(null);
      preview();
    } else {
      // Ticking rows changes the price of a test, and nothing else.
      refetch("quote_run");
    }
  }
  if (workflow === currentWorkflow()) useSaveState.setState("saved");
}
