import { useMutation } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { Popover } from "@/components/Popover";
import { SearchList } from "@/components/SearchList";
import { Message } from "@/components/Status";
import { plural, price } from "@/lib/format";
import { type ProviderForm, toConnection } from "./form";

const addressOf = ({ kind, baseUrl, keyIn, key, variable }: ProviderForm): string =>
  [kind, baseUrl, keyIn, key, variable].join();

/** The provider's default model: typed, or picked from what a test of the connection lists. */
export function ModelField({
  form,
  onChange,
}: {
  form: ProviderForm;
  onChange: (part: Partial<ProviderForm>) => void;
}): ReactNode {
  const test = useMutation({
    mutationFn: (tested: ProviderForm) => call("list_models", toConnection(tested)),
    // Among several models the first may be the dearest, so only a lone one is chosen for the user.
    onSuccess: ([first, second]) => first && !second && form.model === "" && onChange({ model: first.model }),
    // The typed key is among the arguments, and must not outlive the dialog.
    gcTime: 0,
  });
  // A result says nothing about an address or a key typed since.
  const { data: models, error } =
    test.variables && addressOf(test.variables) === addressOf(form) ? test : { data: undefined, error: null };
  const items =
    models?.map((entry) => ({
      key: entry.id,
      label: entry.model,
      note: price(entry.price),
      pick: () => onChange({ model: entry.model }),
    })) ?? [];

  return (
    <Field label="Model">
      <div className="flex gap-2">
        <TextInput
          label="Model"
          placeholder="Test the connection to list its models"
          required
          value={form.model}
          onChange={(model) => onChange({ model })}
        />
        {items.length > 0 && (
          <Popover
            align="end"
            startsOpen={form.model === ""}
            trigger={
              <Button>
                {plural(items.length, "model")}
                <ChevronDown />
              </Button>
            }
          >
            {(close) => <SearchList label="Search models" items={items} onPicked={close} />}
          </Popover>
        )}
        <Button disabled={form.baseUrl.trim() === ""} aria-busy={test.isPending} onClick={() => test.mutate(form)}>
          {test.isPending ? "Testing…" : "Test connection"}
        </Button>
      </div>
      {models && (
        <Message tone="good">
          {models.length > 0
            ? "The connection works."
            : "The connection works, but lists no models. Type the model's name."}
        </Message>
      )}
      {error && <Message tone="bad">{error.message}</Message>}
    </Field>
  );
}
