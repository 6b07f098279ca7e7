import type { ReactNode } from "react";
import { Message } from "@/components/Status";
import { useResumable } from "./ResumeButton";
import { useIsRunning } from "./runs";

/** Why the last run paused: at the cap, at a provider's refusal, or because Rowmill was closed. */
export function PausedBanner(): ReactNode {
  const report = useResumable();
  if (useIsRunning() || report?.status !== "paused") return null;
  return (
    <div className="shrink-0 border-b border-warn-edge bg-warn-soft px-4 py-1.5">
      <Message tone="warn">
        <strong className="font-semibold">The last run is paused.</strong> {report.message}
      </Message>
    </div>
  );
}
