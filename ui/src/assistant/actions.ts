import { call, progressChannel } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { WorkflowId } from "@/api/types";
import { drawnWorkflow, useMarkup } from "@/canvas/drawn";
import { useScreen } from "@/editor/navigation";
import { select, useView } from "@/editor/view";
import { messageOf } from "@/lib/errors";
import { startFrom } from "@/library/actions";
import { currentId, currentWorkflow, edit } from "@/workflow/document";
import { moveNodes, positionOf } from "@/workflow/layout";
import { flush, useSaveState } from "@/workflow/sync";
import { changesAnything, chatOf, type Exchange, NEW_CHAT, updateChat } from "./chat";

export const REQUEST_BOX = "assistant-request";

/** From the library, it starts an empty workflow. */
export async function openAssistant(): Promise<void> {
  if (useScreen.getState() !== "editor") await startFrom([]);
  useView.setState({ tab: "editor", opened: null });
  updateChat({ isOpen: true });
  useMarkup.setState({ wantsView: true });
  requestAnimationFrame(() => document.getElementById(REQUEST_BOX)?.focus());
}

export function closeAssistant(): void {
  updateChat({ isOpen: false });
  document.querySelector<HTMLElement>("[data-canvas]")?.focus();
}

export function startAfresh(): void {
  updateChat({ ...NEW_CHAT, isOpen: true, words: chatOf().words });
}

export async function ask(words: string, modelId: string | null): Promise<void> {
  const [id, { exchanges, proposal, withRows, words: typed }] = [currentId(), chatOf()];
  const turns = exchanges.map(({ request, outcome }) => ({ request, reply: outcome?.reply ?? "" }));
  const request = { words, turns, draft: proposal?.draft ?? null, withRows, modelId };
  const unsent = typed === words ? "" : typed;
  updateChat({ words: unsent, refusal: null, drafting: 1, exchanges: [...exchanges, { request: words }] });
  try {
    await flush();
    const progress = progressChannel<number>((drafting) => chatOf(id).drafting && updateChat({ drafting }, id));
    const outcome = await call("assist", { id, request, progress });
    const answered = [...exchanges, { request: words, outcome }];
    updateChat({ exchanges: answered, proposal: outcome.failure === null ? outcome.proposal : proposal }, id);
    useMarkup.setState({ wantsView: true, pointed: null });
  } catch (error) {
    updateChat({ exchanges, words: chatOf(id).words || words, refusal: messageOf(error) }, id);
  }
  updateChat({ drafting: null, isStopping: false }, id);
  await Promise.all([refetch("spending"), review(id)]);
}

export async function stop(): Promise<void> {
  updateChat({ isStopping: true });
  await call("stop_assistant", { id: currentId() });
}

let reviews: Promise<void> = Promise.resolve();

/** Brings the proposal up to date with the saved workflow. Reviews run one at a time, so none overtakes another. */
function review(id: WorkflowId): Promise<void> {
  const next = async (): Promise<void> => {
    const shown = chatOf(id).proposal;
    if (!shown) return;
    const proposal = await call("review_draft", { id, draft: shown.draft });
    if (chatOf(id).proposal === shown) updateChat({ proposal }, id);
  };
  reviews = reviews.then(next, next);
  return reviews;
}

useSaveState.subscribe((state) => state === "saved" && review(currentId()));

/** One edit, and so one step to undo. Every node stays where the canvas showed it. */
export async function accept(): Promise<void> {
  const [id, own] = [currentId(), currentWorkflow()];
  await flush();
  await review(id);
  const { proposal, isOpen } = chatOf(id);
  if (id !== currentId() || !isOpen || !proposal || !changesAnything(proposal)) return;
  if (own !== currentWorkflow()) return accept();
  const positions = new Map(drawnWorkflow().nodes.map((node) => [node.id, positionOf(node)]));
  settle("Accepted");
  edit(() => moveNodes(proposal.workflow, positions));
  const last = proposal.nodes.findLast(({ mark }) => mark !== "removed");
  select({ nodes: last ? [last.id] : [] });
}

export function discard(): void {
  settle("Discarded");
}

function settle(fate: Exchange["fate"]): void {
  const { exchanges } = chatOf();
  const at = exchanges.findLastIndex(({ outcome }) => outcome?.proposal);
  updateChat({ proposal: null, exchanges: exchanges.map((one, index) => (index === at ? { ...one, fate } : one)) });
  document.getElementById(REQUEST_BOX)?.focus();
}
