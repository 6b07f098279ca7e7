import { create } from "zustand";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { KindInfo, Workflow, WorkflowId } from "@/api/types";
import { sameJson } from "@/lib/json";
import { offerToMove } from "@/sharing/typedKeys";
import { check, preview, resetAnalysis, showTrial, useAnalysis } from "./analysis";
import { currentId, currentWorkflow, useDocument } from "./document";
import { begin } from "./history";
import { meaningOf } from "./nodes";

/** Saves edits as they are made, and keeps the engine's analysis abreast of them. */

/** The pause after which an edit is saved and analysed. */
const PAUSE_MS = 250;
/** How long an edit waits to be saved when no pause comes. */
const LONGEST_WAIT_MS = 600;

export const useSaveState = create<"saved" | "saving" | "failed">(() => "saved");

/** What the library holds; null while no workflow is open. */
let saved: Workflow | null = null;
let analysed: Workflow | null = null;
let saves: Promise<void> = Promise.resolve();
let pause: ReturnType<typeof setTimeout> | undefined;
let longestWait: ReturnType<typeof setTimeout> | undefined;

useDocument.subscribe(() => {
  if (saved === null) return;
  useSaveState.setState("saving");
  clearTimeout(pause);
  pause = setTimeout(flush, PAUSE_MS);
  longestWait ??= setTimeout(save, LONGEST_WAIT_MS);
});

/** True from an edit until the engine's view of the workflow has caught up with it. */
export function useIsBehind(): boolean {
  const previewing = useAnalysis((state) => state.previewing);
  return useSaveState() !== "saved" || previewing;
}

export function attach(id: WorkflowId, workflow: Workflow, kinds: KindInfo[]): void {
  saved = null;
  useDocument.setState({ id, history: begin(workflow), kinds });
  saved = analysed = workflow;
  resetAnalysis();
  offerToMove([]);
  useAnalysis.setState({ previewing: true });
  reanalyse();
}

export async function detach(): Promise<void> {
  await flush();
  saved = null;
  resetAnalysis();
  offerToMove([]);
}

/** Resolves once every edit made so far is in the library, and its analysis has begun. */
export async function flush(): Promise<void> {
  clearTimeout(pause);
  await save();
  if (analysed && saved) analyseChange(analysed, saved);
  analysed = saved;
  if (saved === null || saved === currentWorkflow()) useSaveState.setState("saved");
}

/** For when something outside the workflow may have changed: a file, a provider, the journal. */
export async function reanalyse(): Promise<void> {
  await flush();
  if (saved !== null) await Promise.all([check(), preview()]);
}

/** Saves run one at a time, so none can overtake another. */
function save(): Promise<void> {
  clearTimeout(longestWait);
  longestWait = undefined;
  saves = saves.then(write, write);
  return saves;
}

async function write(): Promise<void> {
  const workflow = currentWorkflow();
  if (saved === null || saved === workflow) return;
  try {
    offerToMove(await call("save_workflow", { id: currentId(), workflow }));
  } catch (error) {
    useSaveState.setState("failed");
    throw error;
  }
  saved = workflow;
}

function analyseChange(before: Workflow, after: Workflow): void {
  if (before === after || sameJson(withoutLayout(before), withoutLayout(after))) return;
  check();
  if (meaningOf(before) !== meaningOf(after)) {
    showTrial(null);
    preview();
  } else {
    // Ticking rows changes the price of a test, and nothing else.
    refetch("quote_run");
  }
}

function withoutLayout(workflow: Workflow): Workflow {
  return { ...workflow, notes: undefined, nodes: workflow.nodes.map((node) => ({ ...node, position: undefined })) };
}
