import type { ReactNode } from "react";
import type { NodeId, RowId } from "@/api/types";
import { Button } from "@/components/Button";
import { Message } from "@/components/Status";
import { plural } from "@/lib/format";
import { removeCorrections } from "./judge";

export function LapsedNotice({ node, lapsed }: { node: NodeId; lapsed: RowId[] }): ReactNode {
  if (lapsed.length === 0) return null;
  const isOne = lapsed.length === 1;
  return (
    <div className="flex shrink-0 gap-3 border-b bg-sunken px-4 py-1">
      <Message tone="warn">
        {plural(lapsed.length, "correction")} {isOne ? "has" : "have"} lapsed: the row changed or is gone, or the value
        no longer fits.
      </Message>
      <Button variant="link" className="font-medium underline" onClick={() => removeCorrections(node, lapsed)}>
        Remove {isOne ? "it" : "them"}
      </Button>
    </div>
  );
}
