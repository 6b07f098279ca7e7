import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { kindOf, useWorkflow } from "@/workflow/document";

/** What to do next, for as long as the workflow has no more than a table. */
export function FirstSteps({ onFile }: { onFile: (path: string) => void }): ReactNode {
  const { nodes } = useWorkflow();
  const chooseFile = async (): Promise<void> => {
    const path = await call("choose_file", { purpose: "open", current: null });
    if (path !== null) onFile(path);
  };
  if (nodes.length === 0) {
    return (
      <div className="pointer-events-none absolute inset-0">
        <EmptyState title="Drop a spreadsheet here" hint="Or press Tab to add any other node.">
          <Button onClick={chooseFile}>Choose a file…</Button>
        </EmptyState>
      </div>
    );
  }
  if (nodes.length > 1 || kindOf(nodes[0])?.category !== "input") return null;
  return (
    <p className="pointer-events-none absolute inset-x-0 top-5.5 text-center text-muted">
      Next, press Tab to add an AI step. Double-click a node to set it up.
    </p>
  );
}
