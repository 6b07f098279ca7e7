import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { flush, useSaveState } from "@/workflow/sync";

export function SaveState(): ReactNode {
  const state = useSaveState();
  if (state === "failed")
    return (
      <Button variant="warning" onClick={flush}>
        Not saved. Try again
      </Button>
    );
  return <span className="w-14 shrink-0 text-muted">{state === "saved" ? "Saved" : "Saving…"}</span>;
}
