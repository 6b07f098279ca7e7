import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { query, useCommand } from "@/api/queries";
import type { ProviderEntry } from "@/api/types";
import { PickerButton, Popover } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { Message } from "@/components/Status";
import { price } from "@/lib/format";
import { whereabouts } from "./BuiltInList";
import { editProvider } from "./dialogs";
import { providerOf } from "./provider/form";

type Props = {
  label: string;
  value: string | null;
  onChange: (modelId: string | null) => void;
  /** The model that null stands for, where that is not the default provider's. */
  inherited?: string | null;
  /** Given, null stands for no model: this is shown in its place, and it cannot be picked. */
  prompt?: string;
  /** Whether the built-in models will do. With no provider, the first of them is the default. */
  builtIn?: boolean;
};

const ownModelId = ({ name, model }: ProviderEntry): string => `${name}/${model}`;

export function ModelPicker({ label, value, onChange, inherited, prompt, builtIn }: Props): ReactNode {
  const providers = useCommand("list_providers").data ?? [];
  const builtIns = useCommand("builtin_models").data?.filter(() => builtIn) ?? [];
  const defaultProvider = providers.find(({ isDefault }) => isDefault);
  const fallback = prompt
    ? undefined
    : (inherited ?? (defaultProvider ? ownModelId(defaultProvider) : builtIns[0]?.id));
  const shown = value ?? fallback;
  const priced = providers.find((provider) => ownModelId(provider) === shown);
  const note = builtIns.some(({ id }) => id === shown) ? "free" : priced && price(priced.effectivePrice);
  const first = builtIns.map(
    (model): Item => ({
      key: model.id,
      label: model.title,
      description: whereabouts(model),
      note: "free",
      group: "Built in",
      pick: () => onChange(model.id),
    }),
  );
  if (fallback) first.unshift({ key: "default", label: "Default", note: fallback, pick: () => onChange(null) });
  return (
    <Popover
      trigger={
        <PickerButton aria-label={label} note={note}>
          {shown ?? prompt ?? "No provider yet"}
        </PickerButton>
      }
    >
      {(close) => <Models providers={providers} first={first} onPick={onChange} onPicked={close} />}
    </Popover>
  );
}

type ModelsProps = {
  providers: ProviderEntry[];
  first: Item[];
  onPick: (modelId: string) => void;
  onPicked: () => void;
};

/** Asks each provider for its models, and offers the one it was set up with until it answers. */
function Models({ providers, first, onPick, onPicked }: ModelsProps): ReactNode {
  const listings = useQueries({
    queries: providers.map((entry) => query("list_models", { provider: providerOf(entry), key: null })),
  });
  const models = providers.flatMap((provider, index) => {
    const listed = listings[index]?.data ?? [
      { id: ownModelId(provider), model: provider.model, price: provider.effectivePrice },
    ];
    return listed.map(
      (entry): Item => ({
        key: entry.id,
        label: entry.model,
        note: price(entry.price),
        group: provider.name,
        pick: () => onPick(entry.id),
      }),
    );
  });
  const connect = { key: "connect", label: "Connect a provider…", group: "Manage", pick: () => editProvider(null) };
  return (
    <>
      <SearchList label="Search models" items={[...first, ...models, connect]} onPicked={onPicked} />
      {listings.map(
        ({ error }, index) =>
          error && (
            <div key={providers[index]?.name} className="border-t px-3 py-2 text-xs">
              <Message tone="warn">{error.message}</Message>
            </div>
          ),
      )}
    </>
  );
}
