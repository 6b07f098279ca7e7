import { create } from "zustand";
import { call, type Result } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { Decision, InboxEntry, RequestId } from "@/api/types";
import { notifyError } from "@/components/toasts";
import { clamp, range } from "@/lib/numbers";
import { continueRun } from "./requests";

/** The rows from `anchor` to `cursor` are selected, and the one at `cursor` is on show. */
type Review = { request: RequestId | null; cursor: number; anchor: number; undos: Result<"decide">[] };

export const useReview = create<Review>(() => ({ request: null, cursor: 1, anchor: 1, undos: [] }));

let turns: Promise<unknown> = Promise.resolve();

/** Keys can come faster than the library answers, and each must act on the row that the one before led to. */
function inTurn(step: (review: Review & { request: RequestId }) => unknown): void {
  const take = (): unknown => {
    const { request, ...review } = useReview.getState();
    return request !== null && step({ request, ...review });
  };
  turns = turns.then(take).catch(notifyError);
}

function change(step: Parameters<typeof inTurn>[0]): void {
  inTurn(step);
  inTurn(() => void refetch("inbox", "read_asks"));
}

function select(number: number): void {
  useReview.setState({ cursor: number, anchor: number });
}

async function moveOn(request: RequestId, after: number): Promise<void> {
  select((await call("next_open", { request, after })) ?? Math.max(after, 1));
}

/** Turns to a request's first open row. */
export function beginReview(request: RequestId): void {
  turns = turns
    .then(async () => {
      const first = (await call("next_open", { request, after: 0 })) ?? 1;
      useReview.setState({ request, cursor: first, anchor: first, undos: [] });
    })
    .catch(notifyError);
}

export function move({ total }: InboxEntry, to: (cursor: number) => number, extend = false): void {
  inTurn(({ cursor, anchor }) => {
    const next = clamp(to(cursor), 1, total);
    useReview.setState({ cursor: next, anchor: extend ? anchor : next });
  });
}

async function record(request: RequestId, rows: number[] | null, decision: Decision | null): Promise<void> {
  const undo = await call("decide", { request, rows, decision });
  useReview.setState(({ undos }) => ({ undos: [...undos, undo] }));
}

/** Decides the selected rows, and moves on to the next that is open. No decision opens them again, and stays. */
export function decide(decision: Decision | null): void {
  change(async ({ request, cursor, anchor }) => {
    const last = Math.max(cursor, anchor);
    await record(request, range(Math.min(cursor, anchor), last + 1), decision);
    if (decision) await moveOn(request, last);
  });
}

export function decideRest(decision: Decision): void {
  change(({ request }) => record(request, null, decision));
}

export function undo(): void {
  change(async ({ request, undos }) => {
    useReview.setState({ undos: undos.slice(0, -1) });
    for (const [decision, rows] of undos.at(-1) ?? []) {
      await call("decide", { request, rows, decision });
      select(rows.reduce((least, row) => Math.min(least, row)));
    }
  });
}

export function editCell(row: number, column: string, text: string): void {
  change(({ request }) => call("edit_ask", { request, row, column, text }));
}

export function answer(entry: InboxEntry, row: number, text: string): void {
  change(async ({ request }) => {
    await call("answer_ask", { request, row, text });
    await moveOn(request, row);
    continueRun(entry);
  });
}

/** Lets the decided rows go on, after which their decisions cannot be undone. */
export function release(entry: InboxEntry): void {
  inTurn(async ({ request }) => {
    // An undo that was still on its way has opened a row since it looked as if none was left.
    if (entry.open === 0 && (await call("next_open", { request, after: 0 })) !== null) return;
    useReview.setState({ undos: [] });
    continueRun(entry);
  });
}
