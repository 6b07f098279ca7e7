import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { openSettings } from "./dialogs";

export function SettingsButton(): ReactNode {
  return (
    <Button variant="quiet" onClick={openSettings}>
      <Settings />
      Settings
    </Button>
  );
}
