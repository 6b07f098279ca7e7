import { RotateCcw, Sparkles, X } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/actions/ActionButton";
import { useActions } from "@/actions/handlers";
import type { Proposal } from "@/api/types";
import { IconButton } from "@/components/Button";
import { facts, plural } from "@/lib/format";
import { accept, closeAssistant, discard, startAfresh } from "./actions";
import { Composer } from "./Composer";
import { changesAnything, useChat } from "./chat";
import { Thread } from "./Thread";

export function AssistantPanel(): ReactNode {
  return useChat((chat) => chat.isOpen) && <Panel />;
}

function Panel(): ReactNode {
  const proposal = useChat((chat) => chat.proposal);
  const isIdle = useChat((chat) => chat.drafting === null);
  const canClear = useChat((chat) => chat.exchanges.length > 0) && isIdle && !proposal;
  useActions({
    acceptProposal: isIdle && proposal !== null && changesAnything(proposal) && accept,
    discardProposal: isIdle && proposal !== null && discard,
  });
  return (
    <aside aria-label="Assistant" className="flex w-90 shrink-0 flex-col border-l border-edge 2xl:w-105">
      <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <Sparkles className="mr-1 text-accent" />
        <h2 className="flex-1 font-semibold">Assistant</h2>
        {canClear && <IconButton icon={RotateCcw} label="Start a new conversation" onClick={startAfresh} />}
        <IconButton icon={X} label="Close the assistant" onClick={closeAssistant} />
      </div>
      <Thread />
      {proposal && (
        <div className="flex shrink-0 items-center gap-2 border-t bg-accent-faint px-4 py-2">
          <p className="min-w-0 flex-1 text-xs text-muted">{tally(proposal)}</p>
          <ActionButton action="discardProposal" variant="plain">
            Discard
          </ActionButton>
          <ActionButton action="acceptProposal" variant="primary">
            Accept
          </ActionButton>
        </div>
      )}
      <Composer />
    </aside>
  );
}

function tally({ nodes, addedWires, removedWires }: Proposal): string {
  const marked = (mark: string, word: string): string | false => {
    const { length } = nodes.filter((node) => node.mark === mark);
    return length > 0 && `${length} ${word}`;
  };
  const wires = addedWires.length + removedWires.length;
  const ofNodes = facts(marked("added", "new"), marked("changed", "changed"), marked("removed", "removed"));
  return ofNodes || (wires > 0 ? plural(wires, "wire") : "Nothing to apply");
}
