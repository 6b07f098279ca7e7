import { type ReactNode, useState } from "react";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/inputs";
import { Popover } from "@/components/Popover";
import { plural } from "@/lib/format";
import { useWorkflow } from "@/workflow/document";
import { InputsForm } from "./InputsForm";
import { RunOffers } from "./RunMenu";
import { useIsRunning } from "./runs";

/** Tries the whole workflow on a few rows. */
export function TrialButton(): ReactNode {
  const { nodes } = useWorkflow();
  const running = useIsRunning();
  const ticked = new Set(nodes.flatMap(({ sample }) => sample ?? [])).size;
  return (
    <Popover align="end" trigger={<Button disabled={running || nodes.length === 0}>Test</Button>}>
      {(close) => (
        <TrialForm rows={ticked > 0 ? plural(ticked, "ticked row") : "the first 10 rows"} onStarted={close} />
      )}
    </Popover>
  );
}

function TrialForm({ rows, onStarted }: { rows: string; onStarted: () => void }): ReactNode {
  // Off each time, so that nothing is written by habit.
  const [forReal, setForReal] = useState(false);
  return (
    <>
      <InputsForm />
      <RunOffers label={`Test on ${rows}`} request={{ test: { forReal } }} onStart={onStarted} />
      <div className="border-t p-3">
        <Checkbox label="Run for real" value={forReal} onChange={setForReal} />
        <p className="text-xs text-muted">
          {forReal
            ? "Files are written, marked as incomplete."
            : "Models are asked, but files only say what they would write."}
        </p>
      </div>
    </>
  );
}
