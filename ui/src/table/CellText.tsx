import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { CellView, RowView } from "@/api/types";

/** A cell that holds an answer, which may be that nothing was found. */
export function CellText({ cell }: { cell: Exclude<CellView, false> }): ReactNode {
  return cell ?? <span className="text-muted italic">not found</span>;
}

/** Stands where a row has no answer, and says why. */
export function NoAnswer({ row: { status, reason } }: { row: RowView }): ReactNode {
  if (status !== "failed") return <span className="text-muted">{status === "pending" ? "waiting…" : "not run"}</span>;
  return (
    <span className="text-bad" title={reason ?? undefined}>
      <X className="mr-1 inline align-[-2px]" />
      {reason ? `Failed: ${reason}` : "Failed"}
    </span>
  );
}
