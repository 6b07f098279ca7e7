import { create } from "zustand";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { Workflow, WorkflowId } from "@/api/types";
import { recall, remember } from "@/lib/remembered";
import { placeUnplaced } from "@/workflow/layout";
import { attach, detach, flush } from "@/workflow/sync";
import { useView } from "./view";

const LAST_OPEN = "lastOpenWorkflow";

export type Screen = "library" | "editor" | "inbox";

export const useScreen = create<Screen>(() => "library");

export async function openWorkflow(id: WorkflowId): Promise<void> {
  await flush();
  const [workflow, kinds] = await Promise.all([call("open_workflow", { id }), call("kinds")]);
  attach(id, placeUnplaced(workflow), kinds);
  useView.setState(useView.getInitialState());
  useScreen.setState("editor");
  remember(LAST_OPEN, id);
}

export async function openNewWorkflow(workflow: Workflow): Promise<void> {
  await openWorkflow(await call("create_workflow", { workflow }));
}

export async function openLibrary(): Promise<void> {
  await detach();
  await refetch("list_workflows", "workflow_map");
  useScreen.setState("library");
  remember(LAST_OPEN, null);
}

/** Opens the workflow that was open at the last quit or, with no memory of that, the newest. */
export async function reopenLastWorkflow(): Promise<void> {
  const last = recall<WorkflowId | null>(LAST_OPEN);
  const entries = await call("list_workflows");
  const entry = last === undefined ? entries[0] : entries.find(({ id }) => id === last);
  if (entry) await openWorkflow(entry.id);
}
