import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { Provider, ProviderKind } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import type { ProviderForm } from "./form";

type Address = Pick<Provider, "name" | "kind" | "baseUrl">;

const USUAL_ADDRESSES: Record<string, Address> = {
  "llama.cpp": { name: "llama-cpp", kind: "openai-compatible", baseUrl: "http://localhost:8080/v1" },
  Ollama: { name: "ollama", kind: "ollama", baseUrl: "http://localhost:11434" },
  "LM Studio": { name: "lm-studio", kind: "openai-compatible", baseUrl: "http://localhost:1234/v1" },
};

type Props = { form: ProviderForm; isNew: boolean; onChange: (part: Partial<ProviderForm>) => void };

/** Who the provider is and where. Choosing a kind or a local server fills in the rest. */
export function AddressFields({ form, isNew, onChange }: Props): ReactNode {
  const kinds = useCommand("provider_kinds").data ?? [];
  const suggestedNames = [
    "",
    ...kinds.map(({ kind }) => kind),
    ...Object.values(USUAL_ADDRESSES).map(({ name }) => name),
  ];
  const suggest = ({ name, ...address }: Address): void =>
    // A key typed for one provider must not be sent to another.
    onChange({ ...address, model: "", key: "", ...(isNew && suggestedNames.includes(form.name) && { name }) });
  const chooseKind = (kind: ProviderKind): void =>
    suggest({ name: kind, kind, baseUrl: kinds.find((info) => info.kind === kind)?.defaultBaseUrl ?? "" });
  const localServers = Object.entries(USUAL_ADDRESSES).map(([title, address]) => (
    <Button key={title} variant="link" className="chip text-xs" onClick={() => suggest(address)}>
      {title}
    </Button>
  ));

  return (
    <>
      <Field label="Provider" half>
        <Select
          label="Provider"
          choices={kinds.map(({ kind, title }) => ({ value: kind, label: title }))}
          value={form.kind}
          onChange={chooseKind}
        />
      </Field>
      <Field label="Name" half>
        <TextInput
          label="Name"
          placeholder="What workflows will call it"
          required
          disabled={!isNew}
          value={form.name}
          onChange={(name) => onChange({ name })}
        />
      </Field>
      <Field label="Base URL" aside={isNew && localServers}>
        <TextInput
          label="Base URL"
          placeholder="The provider's address, usually ending in /v1"
          required
          value={form.baseUrl}
          onChange={(baseUrl) => onChange({ baseUrl })}
        />
      </Field>
    </>
  );
}
