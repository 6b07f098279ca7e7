import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { openSettings } from "./dialogs";

export function SettingsButton(): ReactNode {
  return (
    <Button variant="quiet" title="Settings" onClick={openSettings}>
      <Settings />
      <span className="max-[1350px]:sr-only">Settings</span>
    </Button>
  );
}
