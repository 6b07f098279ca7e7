import type { ReactNode } from "react";
import type { NodeId } from "@/api/types";
import { Message } from "@/components/Status";
import { useNodePreview } from "@/workflow/analysis";

/** Fades the rows that follow it while their node cannot run. It sits beneath them, so that they do not jump. */
export function OutOfDate({ node }: { node: NodeId }): ReactNode {
  const { state, reason } = useNodePreview(node) ?? {};
  if (state !== "needsSetup" && state !== "blocked") return null;
  return (
    <div className="order-last shrink-0 border-t bg-sunken px-4 py-1 [&~*]:opacity-50">
      <Message tone="warn">These are the last good rows. {reason ?? "The settings are not complete."}</Message>
    </div>
  );
}
