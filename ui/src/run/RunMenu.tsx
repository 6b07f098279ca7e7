import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { RunRequest } from "@/api/types";
import { Popover } from "@/components/Popover";
import { classes } from "@/lib/classes";
import { useAnalysis } from "@/workflow/analysis";
import { useWorkflowId } from "@/workflow/document";
import { useIsBehind } from "@/workflow/sync";
import { announce } from "./announce";
import { InputsForm } from "./InputsForm";
import { startRun } from "./runs";
import { quoteLine } from "./wording";

type Offer = { label: string; request: RunRequest };

const AS_SET: Offer[] = [{ label: "Run the workflow", request: {} }];
const BY_SIZE: Offer[] = [
  { label: "First 10 rows", request: { runOn: 10 } },
  { label: "First 100 rows", request: { runOn: 100 } },
  { label: "All rows", request: { runOn: "all" } },
];

export function useHasTestOnlyNode(): boolean {
  return useAnalysis((state) => Object.values(state.outline?.nodes ?? {}).some((node) => node.runOn === "test"));
}

/** Opens from its child, asks for the workflow's inputs, and offers each way to run with its price. */
export function RunMenu({ children }: { children: ReactNode }): ReactNode {
  const offers = useHasTestOnlyNode() ? BY_SIZE : AS_SET;
  return (
    <Popover align="end" trigger={children}>
      {(close) => (
        <>
          <InputsForm />
          <fieldset aria-label="Ways to run" className="min-w-0 p-1">
            {offers.map((offer) => (
              <RunOffer
                key={offer.label}
                {...offer}
                onAccept={() => {
                  close();
                  startRun(offer.request).then(announce);
                }}
              />
            ))}
          </fieldset>
        </>
      )}
    </Popover>
  );
}

/** A way to run, which can be accepted only while its price is on show and up to date. */
export function RunOffer({ label, request, onAccept }: Offer & { onAccept: () => void }): ReactNode {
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
