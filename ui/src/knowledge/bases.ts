import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call } from "@/api/commands";
import { query, refetch } from "@/api/queries";
import type { BaseContents, BaseEntry, BaseId } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { notifyError } from "@/components/toasts";
import { facts, plural } from "@/lib/format";
import { fileStem, humanise, unique } from "@/lib/names";
import { reanalyse } from "@/workflow/sync";

// Files change outside the app, and a run may begin an update, so what is on screen is read again and again.
const BUSY_MS = 400;
const IDLE_MS = 3000;
const MAX_NAME = 70;

let updates = 0;

export function useBases(): UseQueryResult<BaseEntry[]> {
  return useQuery({
    ...query("list_knowledge"),
    refetchOnMount: "always",
    refetchInterval: ({ state }) => (updates > 0 || state.data?.some(({ indexing }) => indexing) ? BUSY_MS : IDLE_MS),
  });
}

export function useContents({ id, indexing }: BaseEntry): UseQueryResult<BaseContents> {
  return useQuery({
    ...query("knowledge_contents", { base: id }),
    refetchOnMount: "always",
    refetchInterval: indexing ? 2 * BUSY_MS : IDLE_MS,
  });
}

export function sizeOf({ files, passages }: BaseEntry): string {
  return facts(plural(files, "file"), plural(passages, "passage"));
}

export async function basesChanged(): Promise<void> {
  reanalyse();
  refetch("search_knowledge", "builtin_models");
  await refetch("list_knowledge", "knowledge_contents");
}

/** Goes on whatever is on screen. */
export async function updateBase(base: BaseId): Promise<void> {
  updates++;
  const updating = call("update_knowledge", { base }).catch(notifyError);
  refetch("list_knowledge", "knowledge_contents");
  await updating;
  updates--;
  await basesChanged();
}

export async function addDocuments(base: BaseId, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await call("add_knowledge", { base, paths });
  updateBase(base);
}

export async function chooseDocuments(base: BaseId, folder: boolean): Promise<void> {
  await addDocuments(base, await call("choose_documents", { folder }));
}

export async function removeSource({ id, indexing }: BaseEntry, path: string): Promise<void> {
  await call("remove_knowledge", { base: id, path });
  await (indexing ? updateBase(id) : basesChanged());
}

/** Makes a base of these files and folders, named after the first. */
export async function baseFrom(paths: string[]): Promise<{ id: BaseId; name: string } | null> {
  if (paths[0] === undefined) return null;
  const taken = (await call("list_knowledge")).map(({ name }) => name.toLowerCase());
  const wanted = humanise(fileStem(paths[0])).slice(0, MAX_NAME).trim() || "Documents";
  const name = wanted + unique(wanted.toLowerCase(), taken, " ").slice(wanted.toLowerCase().length);
  const id = await call("create_knowledge", { name, modelId: null });
  await addDocuments(id, paths);
  await refetch("list_knowledge");
  return { id, name };
}

export async function baseFromChosenFolder(): Promise<{ id: BaseId; name: string } | null> {
  return baseFrom(await call("choose_documents", { folder: true }));
}

export async function deleteBase({ id, name }: BaseEntry): Promise<void> {
  const users = await call("knowledge_users", { base: id });
  const warning = users.length > 0 ? `\n\nThese workflows search it, and will need another: ${users.join(", ")}.` : "";
  const body = `Its index is removed. The documents themselves stay where they are.${warning}`;
  if (!(await confirm({ title: `Delete ${name}?`, body, action: "Delete" }))) return;
  await call("delete_knowledge", { base: id });
  await refetch("list_knowledge");
}
