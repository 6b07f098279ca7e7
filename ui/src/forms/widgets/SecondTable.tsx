import type { ReactNode } from "react";
import { call } from "@/api/commands";
import type { Node } from "@/api/types";
import { placeNode } from "@/canvas/actions";
import { Button } from "@/components/Button";
import { selectNodes } from "@/editor/view";
import { SourcePicker } from "@/node-view/SourcePicker";
import { before } from "@/workflow/layout";
import { fileDraft } from "@/workflow/nodes";

/** Gives a side input its table, from the canvas or from a file, without leaving the form. */
export function SecondTable({ node, port }: { node: Node; port: string }): ReactNode {
  const chooseFile = async (): Promise<void> => {
    const path = await call("choose_file", { purpose: "open", current: null });
    if (path === null) return;
    placeNode(fileDraft(path), { spot: before(node), loose: { node: node.id, port, side: "input" } });
    selectNodes([node.id]);
  };
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5 pb-1">
      <span className="w-full text-muted">The table for its {port} input</span>
      <Button onClick={chooseFile}>Choose a file…</Button>
      <SourcePicker input={{ node: node.id, port }} />
    </div>
  );
}
