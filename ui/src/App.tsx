import type { ReactNode } from "react";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { ErrorBoundary } from "@/components/ErrorBoundary";
import { Toaster } from "@/components/Toaster";
import { Editor } from "@/editor/Editor";
import { useScreen } from "@/editor/navigation";
import { Library } from "@/library/Library";
import { SettingsDialogs } from "@/settings/SettingsDialogs";

export function App(): ReactNode {
  const screen = useScreen();
  return (
    <ErrorBoundary>
      {screen === "editor" ? <Editor /> : <Library />}
      <SettingsDialogs />
      <ConfirmDialog />
      <Toaster />
    </ErrorBoundary>
  );
}
