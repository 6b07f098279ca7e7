import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Form } from "@/components/Form";
import { Message } from "@/components/Status";
import { settingsChanged } from "./dialogs";

type Props = {
  title: string;
  action: string;
  /** What the button says while a slow save is under way. */
  working?: string;
  save: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
};

/** A dialog that saves a setting, and stays open with the reason if it cannot. */
export function SettingsForm({ title, action, working = action, save, onClose, children }: Props): ReactNode {
  const saving = useMutation({ mutationFn: () => save().then(settingsChanged), onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={saving.mutate}>
        {children}
        {saving.error && <Message tone="bad">{saving.error.message}</Message>}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={saving.isPending}>
            {saving.isPending ? working : action}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
