import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { TextInput } from "@/components/inputs";
import { Message } from "@/components/Status";

type Input = { label: string; value?: string; placeholder?: string; hint?: string; required?: boolean };

/** If `submit` fails, the dialog stays open and says why. */
type Request = { title: string; action: string; inputs: Input[]; submit: (...texts: string[]) => Promise<unknown> };

const useRequest = create<Request | null>(() => null);

/** Asks for a name or two. */
export function askFor(request: Request): void {
  useRequest.setState(request, true);
}

export function AskDialog(): ReactNode {
  const request = useRequest();
  return request && <Asking {...request} />;
}

function Asking({ title, action, inputs, submit }: Request): ReactNode {
  const [texts, setTexts] = useState(inputs.map(({ value }) => value ?? ""));
  const close = (): void => useRequest.setState(null, true);
  const { mutate, error, isPending } = useMutation({ mutationFn: () => submit(...texts), onSuccess: close });
  return (
    <Dialog title={title} onClose={close}>
      <Form onSubmit={mutate}>
        {inputs.map(({ hint, ...input }, index) => (
          <Field key={input.label} label={input.label} hint={hint}>
            <TextInput {...input} value={texts[index] ?? ""} onChange={(text) => setTexts(texts.with(index, text))} />
          </Field>
        ))}
        {error && <Message tone="bad">{error.message}</Message>}
        <DialogActions>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={isPending}>
            {action}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
