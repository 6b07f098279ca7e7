import type { ReactNode } from "react";
import { Dialog } from "@/components/Dialog";
import { FORM_GRID } from "@/components/Field";
import { BuiltInList } from "./BuiltInList";
import { useDialogs } from "./dialogs";
import { Limits } from "./Limits";
import { PresetList, ProviderList } from "./lists";
import { ConnectionList } from "./mcp/ConnectionList";
import { PresetDialog } from "./PresetDialog";
import { ProviderDialog } from "./provider/ProviderDialog";
import { Storage } from "./Storage";
import { FunctionList } from "./web/FunctionList";
import { SecretList } from "./web/SecretList";

export function SettingsDialogs(): ReactNode {
  const { settings, preset, provider } = useDialogs();
  return (
    <>
      {settings && (
        <Dialog wide title="Settings" onClose={() => useDialogs.setState({ settings: false })}>
          <div className={`${FORM_GRID} gap-y-6`}>
            <ProviderList />
            <Limits />
            <PresetList />
            <SecretList />
            <ConnectionList />
            <FunctionList />
            <BuiltInList />
            <Storage />
          </div>
        </Dialog>
      )}
      {preset && <PresetDialog {...preset} onClose={() => useDialogs.setState({ preset: null })} />}
      {provider && <ProviderDialog {...provider} onClose={() => useDialogs.setState({ provider: null })} />}
    </>
  );
}
