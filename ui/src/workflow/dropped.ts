import { call } from "@/api/commands";
import { fileDraft, type NodeDraft } from "./nodes";

/** A node to read each of these files and folders. */
export async function readersOf(paths: string[]): Promise<NodeDraft[]> {
  const folders = await call("folders_among", { paths });
  return paths.map((path) => (folders.includes(path) ? { ...fileDraft(path), kind: "folder.read" } : fileDraft(path)));
}
