import type { KeySource, Provider, ProviderEntry } from "@/api/types";

/** The connect dialog's fields, which may be half filled in. */
export type ProviderForm = Omit<Provider, "key"> & {
  keyIn: "keychain" | "env";
  /** Empty keeps the stored key, if there is one. */
  key: string;
  variable: string;
  hasStoredKey: boolean;
  /** These two are laid over `price`, whose other rates the dialog does not show. */
  inputPrice: number | null;
  outputPrice: number | null;
};

const BLANK: Provider = {
  name: "openai-compatible",
  kind: "openai-compatible",
  baseUrl: "",
  model: "",
  key: { type: "none" },
  price: null,
  concurrency: null,
};

export function providerOf({
  isDefault: _isDefault,
  local: _local,
  effectivePrice: _price,
  ...provider
}: ProviderEntry): Provider {
  return provider;
}

export function toForm(provider: Provider | null): ProviderForm {
  const { key, price, ...rest } = provider ?? BLANK;
  return {
    ...rest,
    price,
    keyIn: key.type === "env" ? "env" : "keychain",
    key: "",
    variable: key.type === "env" ? key.name : "",
    hasStoredKey: key.type === "keychain",
    inputPrice: price?.input ?? null,
    outputPrice: price?.output ?? null,
  };
}

function keySource({ keyIn, key, variable, hasStoredKey }: ProviderForm): KeySource {
  if (keyIn === "env") return variable.trim() ? { type: "env", name: variable.trim() } : { type: "none" };
  return { type: key.trim() || hasStoredKey ? "keychain" : "none" };
}

/** The arguments of `save_provider` and `list_models`. Half a price is no price, never a price of $0. */
export function toConnection(form: ProviderForm): { provider: Provider; key: string | null } {
  const { kind, concurrency, inputPrice: input, outputPrice: output } = form;
  const price = input === null || output === null ? null : { ...form.price, input, output };
  return {
    provider: {
      name: form.name.trim(),
      kind,
      baseUrl: form.baseUrl.trim(),
      model: form.model.trim(),
      key: keySource(form),
      price,
      concurrency,
    },
    key: (form.keyIn === "keychain" && form.key.trim()) || null,
  };
}
