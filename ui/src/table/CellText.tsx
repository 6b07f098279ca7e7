import { Check, CircleHelp, EqualNot, History, type LucideIcon, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import type { CellView, Mark, RowView } from "@/api/types";

const MARKS: Record<Mark, { icon: LucideIcon; meaning: string; colour: string }> = {
  fixed: { icon: Pencil, meaning: "Fixed by hand", colour: "text-accent" },
  confirmed: { icon: Check, meaning: "Confirmed as correct", colour: "text-good" },
  disputed: { icon: EqualNot, meaning: "Not the answer that was confirmed", colour: "text-warn" },
  lapsed: { icon: History, meaning: "Its correction has lapsed", colour: "text-warn" },
  unsure: { icon: CircleHelp, meaning: "The model was unsure", colour: "text-muted" },
};

/** More than the widest column shows, and laying out the rest would only slow scrolling. */
const BRIEF_CHARS = 200;

type Props = { cell: Exclude<CellView, false>; mark?: Mark; brief?: boolean };

/** A cell that holds an answer, which may be that nothing was found. */
export function CellText({ cell, mark, brief }: Props): ReactNode {
  const text = brief ? cell?.slice(0, BRIEF_CHARS) : cell;
  return (
    <>
      {mark && <MarkIcon mark={mark} />}
      {text ?? <span className="text-muted italic">{mark === "unsure" ? "unsure" : "not found"}</span>}
    </>
  );
}

function MarkIcon({ mark }: { mark: Mark }): ReactNode {
  const { icon: Icon, meaning, colour } = MARKS[mark];
  return (
    <span role="img" aria-label={meaning} title={meaning} className={`mr-1.5 ${colour}`}>
      <Icon className="inline size-3 align-[-1px]" strokeWidth={2.5} />
    </span>
  );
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
