import { create } from "zustand";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { WorkflowId } from "@/api/types";
import { currentId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { offerToMove } from "./typedKeys";

/** The workflow that each dialog is open on. Imports that arrive together are reviewed in turn. */
type Sharing = { exporting: WorkflowId | null; reviewing: WorkflowId[] };

export const useSharing = create<Sharing>(() => ({ exporting: null, reviewing: [] }));

/** Exports the open workflow, unless another is given. */
export async function openExport(id: WorkflowId = currentId()): Promise<void> {
  await flush();
  // The dialog makes the same offer.
  offerToMove([]);
  useSharing.setState({ exporting: id });
}

/** Imports a file, asking for one where none is given, and shows what it would do. */
export async function openImport(path?: string): Promise<void> {
  const id = await call("import_workflow", { path: path ?? null });
  if (id === null) return;
  openReview(id);
  await refetch("list_shelf");
}

export function openReview(id: WorkflowId): void {
  useSharing.setState(({ reviewing }) => ({ reviewing: [...reviewing, id] }));
}

export function closeReview(): void {
  useSharing.setState(({ reviewing }) => ({ reviewing: reviewing.slice(1) }));
}

/** Imports the workflows among some dropped files, and returns the other files. */
export async function importAmong(paths: string[]): Promise<string[]> {
  const workflows = await call("workflows_among", { paths });
  for (const path of workflows) await openImport(path);
  return paths.filter((path) => !workflows.includes(path));
}
