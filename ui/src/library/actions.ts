import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { WorkflowEntry } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { notify, withdraw } from "@/components/toasts";
import { openNewWorkflow } from "@/editor/navigation";
import { importAmong } from "@/sharing/dialogs";
import { readersOf } from "@/workflow/dropped";
import { addNode, emptyWorkflow } from "@/workflow/nodes";

/** Opens a new workflow that reads these files or folders and is named after the first. */
export async function startFrom(paths: string[]): Promise<void> {
  const drafts = await readersOf(paths);
  const blank = emptyWorkflow(drafts[0]?.name ?? "Untitled workflow");
  return openNewWorkflow(drafts.reduce((workflow, draft) => addNode(workflow, draft, { x: 0, y: 0 })[0], blank));
}

/** A workflow among these files is imported, and any tables start a new one. */
export async function startFromFiles(paths: string[]): Promise<void> {
  const tables = await importAmong(paths);
  if (tables.length > 0) await startFrom(tables);
}

export async function startFromChosenFile(): Promise<void> {
  const path = await call("choose_file", { purpose: "open", current: null });
  if (path !== null) await startFromFiles([path]);
}

export function nameOf({ name }: WorkflowEntry): string {
  return name || "Untitled workflow";
}

function libraryChanged(): Promise<void> {
  return refetch("list_workflows", "list_shelf", "trigger_status", "workflow_map");
}

export async function rename({ id, name: old }: WorkflowEntry, name: string): Promise<void> {
  if (name === old || name === "") return;
  await call("save_workflow", { id, workflow: { ...(await call("open_workflow", { id })), name } });
  await libraryChanged();
}

export async function duplicate({ id }: WorkflowEntry): Promise<void> {
  await call("duplicate_workflow", { id }).then(libraryChanged);
}

const deletionOf = (entry: WorkflowEntry): string => `Deleted “${nameOf(entry)}”`;

export async function remove(entry: WorkflowEntry): Promise<void> {
  await call("delete_workflow", { id: entry.id });
  // As a warning, the offer to undo stays until it is dismissed.
  notify({ tone: "warn", title: deletionOf(entry), action: { label: "Undo", run: () => restore(entry) } });
  await libraryChanged();
}

export async function restore(entry: WorkflowEntry): Promise<void> {
  withdraw(deletionOf(entry));
  await call("restore_workflow", { id: entry.id }).then(libraryChanged);
}

export async function erase(entry: WorkflowEntry): Promise<void> {
  const body =
    "The workflow, its versions, its runs and the answers that they bought are removed for good. " +
    "Asking the same again will cost again. The files that it wrote, and your record of spending, stay.";
  if (!(await confirm({ title: `Erase “${nameOf(entry)}”?`, body, action: "Erase" }))) return;
  await call("erase_workflow", { id: entry.id });
  withdraw(deletionOf(entry));
  notify({ tone: "good", title: `Erased “${nameOf(entry)}”` });
  await Promise.all([libraryChanged(), refetch("list_runs", "spending")]);
}
