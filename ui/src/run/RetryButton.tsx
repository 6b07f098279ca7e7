import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { ResumeButton, useResumable } from "./ResumeButton";
import { RunMenu } from "./RunMenu";

/** Continues the run that failed the rows or, after an edit, starts another, which reuses every answer that holds. */
export function RetryButton(): ReactNode {
  const resumable = useResumable();
  if (resumable) return <ResumeButton report={resumable} />;
  return (
    <RunMenu>
      <Button>Retry failed</Button>
    </RunMenu>
  );
}
