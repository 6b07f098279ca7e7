import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { flush, useIsBehind, useSaveState } from "@/workflow/sync";

export function SaveState(): ReactNode {
  const state = useSaveState();
  const behind = useIsBehind();
  if (state === "failed")
    return (
      <Button variant="warning" onClick={flush}>
        Not saved. Try again
      </Button>
    );
  return (
    <span data-behind={behind} className="w-14 shrink-0 text-muted">
      {state === "saved" ? "Saved" : "Saving…"}
    </span>
  );
}
