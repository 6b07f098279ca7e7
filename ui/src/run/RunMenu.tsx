import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { RunOn, RunRequest } from "@/api/types";
import { Popover } from "@/components/Popover";
import { classes } from "@/lib/classes";
import { showTrial, useAnalysis } from "@/workflow/analysis";
import { currentId, useWorkflowId } from "@/workflow/document";
import { useIsBehind } from "@/workflow/sync";
import { announce } from "./announce";
import { InputsForm } from "./InputsForm";
import { startRun } from "./runs";
import { quoteLine } from "./wording";

type Offer = { label: string; request: RunRequest };

const SIZES: [string, RunOn][] = [
  ["First 10 rows", 10],
  ["First 100 rows", 100],
  ["All rows", "all"],
];

export function useHasTestOnlyNode(): boolean {
  return useAnalysis((state) => Object.values(state.outline?.nodes ?? {}).some((node) => node.runOn === "test"));
}

/** Opens from its child, asks for the workflow's inputs, and offers each way to run with its price. */
export function RunMenu({ children }: { children: ReactNode }): ReactNode {
  const bySize = useHasTestOnlyNode();
  return (
    <Popover align="end" trigger={children}>
      {(close) => (
        <>
          <InputsForm />
          <RunOffers label="Run the workflow" request={{}} bySize={bySize} onStart={close} />
        </>
      )}
    </Popover>
  );
}

type Props = Offer & {
  /** Offers 10, 100 or all rows, for a run that would otherwise ask about none. */
  bySize?: boolean;
  onStart: () => void;
};

export function RunOffers({ label, request, bySize, onStart }: Props): ReactNode {
  const offers = bySize
    ? SIZES.map(([size, runOn]) => ({ label: size, request: { ...request, runOn } }))
    : [{ label, request }];
  const start = async (accepted: RunRequest): Promise<void> => {
    onStart();
    const report = await startRun(accepted);
    if (!accepted.test) announce(report);
    else if (report.workflow === currentId()) showTrial(report);
  };
  return (
    <fieldset aria-label="Ways to run" className="min-w-0 p-1">
      {offers.map((offer) => (
        <RunOffer key={offer.label} {...offer} onAccept={() => start(offer.request)} />
      ))}
    </fieldset>
  );
}

/** A way to run, which can be accepted only while its price is on show and up to date. */
function RunOffer({ label, request, onAccept }: Offer & { onAccept: () => void }): ReactNode {
  const { data, error, isFetching } = useCommand("quote_run", { id: useWorkflowId(), request });
  const behind = useIsBehind() || isFetching;
  const quote = behind || error ? undefined : data;
  return (
    <button
      type="button"
      aria-disabled={!quote}
      className="option w-full flex-wrap justify-between gap-y-0 text-left hover:bg-hover focus-visible:bg-hover aria-disabled:text-muted"
      onClick={quote && onAccept}
    >
      <span className="flex items-center gap-2 font-medium">
        <Play className={classes("size-3 fill-current", quote && "text-accent")} />
        {label}
      </span>
      <span className="text-muted wrap-anywhere">
        {quote ? quoteLine(quote) : error && !behind ? error.message : "Pricing…"}
      </span>
    </button>
  );
}
