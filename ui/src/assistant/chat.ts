import { create } from "zustand";
import type { Assistance, Proposal, WorkflowId } from "@/api/types";
import { useMarkup } from "@/canvas/drawn";
import { currentId, useDocument, useWorkflowId } from "@/workflow/document";

/** A request, with what came of it once that is known. `fate` is what the user then did with its proposal. */
export type Exchange = { request: string; outcome?: Assistance; fate?: "Accepted" | "Discarded" };

/** The assistant's panel for one workflow. It lasts until the app is closed. */
export type Chat = {
  isOpen: boolean;
  /** What is being typed, and why it was refused if it was. */
  words: string;
  refusal: string | null;
  withRows: boolean;
  exchanges: Exchange[];
  proposal: Proposal | null;
  /** The number of the draft that the model is working on. */
  drafting: number | null;
  isStopping: boolean;
};

export const NEW_CHAT: Chat = {
  isOpen: false,
  words: "",
  refusal: null,
  withRows: false,
  exchanges: [],
  proposal: null,
  drafting: null,
  isStopping: false,
};

const useChats = create<Record<WorkflowId, Chat>>(() => ({}));

export function chatOf(id: WorkflowId = currentId()): Chat {
  return useChats.getState()[id] ?? NEW_CHAT;
}

export function useChat<Part>(pick: (chat: Chat) => Part): Part {
  const id = useWorkflowId();
  return useChats((chats) => pick(chats[id] ?? NEW_CHAT));
}

export function updateChat(change: Partial<Chat>, id: WorkflowId = currentId()): void {
  useChats.setState({ [id]: { ...chatOf(id), ...change } });
}

export function changesAnything({ nodes, addedWires, removedWires }: Proposal): boolean {
  return nodes.length + addedWires.length + removedWires.length > 0;
}

/** The canvas is marked up only while the panel that explains the marks is open. */
function markUp(): void {
  const { isOpen, proposal } = chatOf();
  const shown = isOpen ? proposal : null;
  if (shown !== useMarkup.getState().proposal) useMarkup.setState({ proposal: shown });
}

useChats.subscribe(markUp);
useDocument.subscribe(markUp);
