import { lazy, type ReactNode } from "react";
import { AppActions } from "@/actions/AppActions";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { ErrorBoundary } from "@/components/ErrorBoundary";
import { Toaster } from "@/components/Toaster";

import { useScreen } from "@/editor/navigation";
import { Inbox } from "@/inbox/Inbox";
import { Library } from "@/library/Library";
import { SettingsDialogs } from "@/settings/SettingsDialogs";
import { SharingDialogs } from "@/sharing/SharingDialogs";
import { VersionsDialog } from "@/versions/VersionsDialog";
import { useWorkflowId } from "@/workflow/document";

// The canvas and the code editors are most of the program, and the library shows sooner without them. With no
// Suspense boundary, a screen stays as it is until what follows it has loaded.
const Editor = lazy(async () => ({ default: (await import("@/editor/Editor")).Editor }));

export function App(): ReactNode {
  const screen = useScreen();
  const workflow = useWorkflowId();
  return (
    <ErrorBoundary>
      {screen === "library" && <Library />}
      {screen === "editor" && <Editor key={workflow} />}
      {screen === "inbox" && <Inbox />}
      <AppActions />
      <SharingDialogs />
      <VersionsDialog />
      <SettingsDialogs />
      <ConfirmDialog />
      <Toaster />
    </ErrorBoundary>
  );
}
