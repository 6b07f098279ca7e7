import { create } from "zustand";
import { messageOf } from "@/lib/errors";

export type Toast = {
  tone: "good" | "warn" | "bad";
  title: string;
  lines?: string[];
  action?: { label: string; run: () => void };
};

const MOST_SHOWN = 3;
let nextId = 0;

export const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));

export function notify(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ title }) => title !== toast.title), { ...toast, id: nextId++ }].slice(-MOST_SHOWN),
  }));
}

/** For the result of a command that asks where to save: what was written, or null if the user cancelled. */
export function notifySaved(title: string): (written: string | null) => void {
  return (written) => {
    if (written !== null) notify({ tone: "good", title, lines: [written] });
  };
}

export function notifyError(error: unknown): void {
  notify({ tone: "bad", title: messageOf(error) });
}

export function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

/** Takes back a notice that is no longer true. */
export function withdraw(title: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.title !== title) }));
}

export function dismissAll(): void {
  useToasts.setState({ toasts: [] });
}
