import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { BaseEntry, BaseId } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { whereabouts } from "@/settings/BuiltInList";
import { basesChanged } from "./bases";

type Props = { renaming?: BaseEntry; onCreated?: (id: BaseId) => void; onClose: () => void };

/** Names a new base and picks its model, or renames one. */
export function BaseDialog({ renaming, onCreated, onClose }: Props): ReactNode {
  const [name, setName] = useState(renaming?.name ?? "");
  const [modelId, setModelId] = useState<string | null>(null);
  const models = useCommand("builtin_models").data ?? [];
  const model = models.find(({ id }) => id === modelId) ?? models[0];
  const save = async (): Promise<void> => {
    const made = await (renaming
      ? call("rename_knowledge", { base: renaming.id, name })
      : call("create_knowledge", { name, modelId }));
    await basesChanged();
    if (made !== null) onCreated?.(made);
  };
  const { mutate, error, isPending } = useMutation({ mutationFn: save, onSuccess: onClose });
  return (
    <Dialog title={renaming ? `Rename ${renaming.name}` : "New knowledge base"} onClose={onClose}>
      <Form onSubmit={mutate}>
        <Field label="Name" hint={renaming && "Workflows that search it follow the new name."}>
          <TextInput required label="Name" placeholder="Policies" value={name} onChange={setName} />
        </Field>
        {!renaming && model && (
          <Field label="Model" hint={`It finds passages by their meaning. ${whereabouts(model)}.`}>
            <Select
              label="Model"
              choices={models.map(({ id, title }) => ({ value: id, label: title }))}
              value={model.id}
              onChange={setModelId}
            />
          </Field>
        )}
        {error && <Message tone="bad">{error.message}</Message>}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={isPending}>
            {renaming ? "Rename" : "Create"}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
