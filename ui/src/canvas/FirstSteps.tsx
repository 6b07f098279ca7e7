import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/actions/ActionButton";
import { call } from "@/api/commands";
import type { KindInfo } from "@/api/types";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { openNode } from "@/editor/view";
import { kindOf, useKinds } from "@/workflow/document";
import { afterSelection, placeNode } from "./actions";
import { useDrawn } from "./drawn";
import { draftOf } from "./kinds";

const SUGGESTED_KINDS = 5;

/** What to do next, for as long as the workflow has no more than a table. */
export function FirstSteps({ onFile }: { onFile: (path: string) => void }): ReactNode {
  const nodes = useDrawn((drawn) => drawn.workflow.nodes);
  const kinds = useKinds();
  const chooseFile = async (): Promise<void> => {
    const path = await call("choose_file", { purpose: "open", current: null });
    if (path !== null) onFile(path);
  };
  if (nodes.length === 0) {
    return (
      <div className="pointer-events-none absolute inset-0">
        <EmptyState title="Drop a spreadsheet here" hint="Or press Tab to add any other node.">
          <Button onClick={chooseFile}>Choose a file…</Button>
          <ActionButton action="assistant" variant="plain">
            Describe the job…
          </ActionButton>
        </EmptyState>
      </div>
    );
  }
  if (nodes.length > 1 || kindOf(nodes[0])?.category !== "input") return null;
  const start = (kind: KindInfo): void => {
    const place = afterSelection();
    if (place) openNode(placeNode(draftOf(kind), place));
  };
  return (
    <div className="pointer-events-none absolute inset-x-0 bottom-16 flex flex-wrap items-center justify-center gap-2">
      <span className="text-muted">Next, add an AI step:</span>
      {kinds
        .filter(({ category }) => category === "ai")
        .slice(0, SUGGESTED_KINDS)
        .map((kind) => (
          <Button key={kind.kind} title={kind.description} className="pointer-events-auto" onClick={() => start(kind)}>
            <Sparkles className="text-accent" />
            {kind.title}
          </Button>
        ))}
    </div>
  );
}
