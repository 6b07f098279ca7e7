import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { WorkflowEntry } from "@/api/types";
import { notify } from "@/components/toasts";
import { openNewWorkflow } from "@/editor/navigation";
import { readersOf } from "@/workflow/dropped";
import { addNode, emptyWorkflow } from "@/workflow/nodes";

/** Opens a new workflow that reads these files or folders and is named after the first. */
export async function startFrom(paths: string[]): Promise<void> {
  const drafts = await readersOf(paths);
  const blank = emptyWorkflow(drafts[0]?.name ?? "Untitled workflow");
  return openNewWorkflow(drafts.reduce((workflow, draft) => addNode(workflow, draft, { x: 0, y: 0 })[0], blank));
}

export async function startFromChosenFile(): Promise<void> {
  const path = await call("choose_file", { purpose: "open", current: null });
  if (path !== null) await startFrom([path]);
}

export async function duplicate({ id }: WorkflowEntry): Promise<void> {
  const workflow = await call("open_workflow", { id });
  await call("create_workflow", { workflow: { ...workflow, name: `${workflow.name} copy` } });
  await refetch("list_workflows");
}

export async function remove({ id, name }: WorkflowEntry): Promise<void> {
  const restore = async (): Promise<void> => {
    await call("restore_workflow", { id });
    await refetch("list_workflows");
  };
  await call("delete_workflow", { id });
  // As a warning, the offer to undo stays until it is dismissed.
  notify({ tone: "warn", title: `Deleted “${name}”`, action: { label: "Undo", run: restore } });
  await refetch("list_workflows");
}
