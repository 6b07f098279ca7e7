import { create } from "zustand";
import { refetch } from "@/api/queries";
import type { Preset, Provider } from "@/api/types";
import { reanalyse } from "@/workflow/sync";

/** Which dialogs are open. They can be opened from anywhere, and stack in this order. `editing` is null for a new one. */
type Dialogs = {
  settings: boolean;
  preset: { editing: Preset | null; onSaved?: (id: string) => void } | null;
  provider: { editing: Provider | null } | null;
};

export const useDialogs = create<Dialogs>(() => ({ settings: false, preset: null, provider: null }));

export function openSettings(): void {
  useDialogs.setState({ settings: true });
}

export function editProvider(editing: Provider | null): void {
  useDialogs.setState({ provider: { editing } });
}

export function editPreset(editing: Preset | null, onSaved?: (id: string) => void): void {
  useDialogs.setState({ preset: { editing, onSaved } });
}

/** Providers, presets and the cap all bear on the open workflow's problems and prices. */
export async function settingsChanged(): Promise<void> {
  reanalyse();
  refetch("list_models");
  await refetch(
    "list_secrets",
    "list_functions",
    "list_mcp_connections",
    "list_providers",
    "list_presets",
    "get_settings",
    "assistant_cap",
    "price_list",
    "builtin_models",
  );
}
