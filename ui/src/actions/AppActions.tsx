import { type ReactNode, useState } from "react";
import { closeWindow } from "@/api/window";
import { openAssistant } from "@/assistant/actions";
import { mayQuit } from "@/editor/quitting";
import { openInbox } from "@/inbox/requests";
import { startFrom, startFromChosenFile } from "@/library/actions";
import { openSettings } from "@/settings/dialogs";
import { openImport } from "@/sharing/dialogs";
import { CommandPalette } from "./CommandPalette";
import { HelpSheet } from "./HelpSheet";
import { useActions } from "./handlers";

/** The actions that are available on every screen. */
export function AppActions(): ReactNode {
  const [open, setOpen] = useState<"commands" | "shortcuts" | null>(null);
  const close = (): void => setOpen(null);
  useActions({
    newWorkflow: () => startFrom([]),
    openFile: startFromChosenFile,
    import: () => openImport(),
    inbox: () => openInbox(),
    assistant: openAssistant,
    settings: openSettings,
    quit: async () => (await mayQuit()) && closeWindow(),
    commands: () => setOpen("commands"),
    shortcuts: () => setOpen("shortcuts"),
  });
  if (open === "commands") return <CommandPalette onClose={close} />;
  return open === "shortcuts" && <HelpSheet onClose={close} />;
}
