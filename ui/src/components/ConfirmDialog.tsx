import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";

type Question = { title: string; body: string; action: string };

const useAsking = create<(Question & { answer: (agreed: boolean) => void }) | null>(() => null);

export function confirm(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (agreed: boolean): void => {
      useAsking.setState(null, true);
      resolve(agreed);
    };
    useAsking.setState({ ...question, answer }, true);
  });
}

export function ConfirmDialog(): ReactNode {
  const asking = useAsking();
  if (!asking) return null;
  return (
    <Dialog title={asking.title} onClose={() => asking.answer(false)}>
      <p className="mb-4 whitespace-pre-line text-muted">{asking.body}</p>
      <DialogActions>
        <Button onClick={() => asking.answer(false)}>Cancel</Button>
        <Button variant="primary" onClick={() => asking.answer(true)}>
          {asking.action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
