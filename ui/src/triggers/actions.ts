import { create } from "zustand";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { TriggerTerms, WorkflowId } from "@/api/types";
import { flush } from "@/workflow/sync";

/** A token is held only for as long as its dialog is open. */
type Shown = { dialog: "switchOn" } | { dialog: "webhook"; token: string | null } | null;

export const useTriggerDialog = create<Shown>(() => null);

export function closeTriggerDialog(): void {
  useTriggerDialog.setState(null, true);
}

export async function askToSwitchOn(): Promise<void> {
  await flush();
  await refetch("trigger_status", "check_trigger");
  useTriggerDialog.setState({ dialog: "switchOn" }, true);
}

export function showWebhook(token: string | null): void {
  useTriggerDialog.setState({ dialog: "webhook", token }, true);
}

export async function switchOn(id: WorkflowId, terms: TriggerTerms): Promise<void> {
  const token = await call("switch_on", { id, terms });
  await refetch("trigger_status", "workflow_map");
  if (token) showWebhook(token);
  else closeTriggerDialog();
}

export async function switchOff(id: WorkflowId): Promise<void> {
  await call("switch_off", { id });
  await refetch("trigger_status", "workflow_map");
}
