import { useQueries } from "@tanstack/react-query";
import { Check, Circle, Clock, MessageSquare, X } from "lucide-react";
import { query } from "@/api/queries";
import type { AskView, Decision, InboxEntry, RequestId } from "@/api/types";
import type { StatusLook } from "@/components/Status";
import { count, facts, plural } from "@/lib/format";

const PAGE_SIZE = 40;

const LOOKS: Record<Decision | "open", StatusLook> = {
  open: { icon: Circle, word: "Open", tone: "muted" },
  approved: { icon: Check, word: "Approved", tone: "good" },
  rejected: { icon: X, word: "Rejected", tone: "bad" },
  answered: { icon: MessageSquare, word: "Answered", tone: "good" },
  timedOut: { icon: Clock, word: "Timed out", tone: "warn" },
};

export function lookOf({ decision }: AskView): StatusLook {
  return LOOKS[decision ?? "open"];
}

/** "150 rows to review · 48 approved · 2 rejected" */
export function standing({ kind, open, approved, rejected }: InboxEntry): string {
  const left = kind === "approval" ? `${plural(open, "row")} to review` : plural(open, "question");
  return facts(
    open > 0 ? left : kind === "approval" ? "All decided" : "All answered",
    approved > 0 && `${count(approved)} approved`,
    rejected > 0 && `${count(rejected)} rejected`,
  );
}

/** A cell as the reviewer has left it. */
export function textOf({ columns }: InboxEntry, ask: AskView, column: string): string {
  return (Object.hasOwn(ask.edits, column) ? ask.edits[column] : ask.cells[columns.indexOf(column)]) ?? "";
}

/** Fetches the pages that hold these rows. A row is undefined until its page arrives. */
export function useAsks(request: RequestId, numbers: number[]): (number: number) => AskView | undefined {
  const pageOf = (number: number): number => Math.floor((number - 1) / PAGE_SIZE);
  const pages = [...new Set(numbers.map(pageOf))];
  const results = useQueries({
    queries: pages.map((page) => query("read_asks", { request, first: page * PAGE_SIZE + 1, limit: PAGE_SIZE })),
  });
  return (number) => results[pages.indexOf(pageOf(number))]?.data?.[(number - 1) % PAGE_SIZE];
}
