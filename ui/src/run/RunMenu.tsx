import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { RunRequest } from "@/api/types";

import { useAnalysis } from "@/workflow/analysis";
import { useWorkflowId } from "@/workflow/document";
import { announce } from "./announce";
import { startRun } from "./runs";
import { quoteLine } from "./wording";

type Offer = { label: string; request: RunRequest };

const AS_SET: Offer[] = [{ label: "Every row still unanswered", request: {} }];
const BY_SIZE: Offer[] = [
  { label: "First 10 rows", request: { runOn: 10 } },
  { label: "First 100 rows", request: { runOn: 100 } },
  { label: "All rows", request: { runOn: "all" } },
];

export function useHasTestOnlyNode(): boolean {
  return useAnalysis((state) => Object.values(state.outline?.nodes ?? {}).some((node) => node.runOn === "test"));
}

/** Opens from its child, and offers each way to run with its price. */
export function RunMenu({ children }: { children: ReactNode }): ReactNode {
  const offers = useHasTestOnlyNode() ? BY_SIZE : AS_SET;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} className="floating max-w-lg min-w-80 p-1">
          {offers.map((offer) => (
            <RunOffer key={offer.label} {...offer} />
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function RunOffer({ label, request }: Offer): ReactNode {
  const { data, error, isFetching } = useCommand("quote_run", { id: useWorkflowId(), request });
  const quote = isFetching || error ? undefined : data;
  const terms = quote && quoteLine(quote);
  return (
    <DropdownMenu.Item
      disabled={!quote}
      className="option justify-between gap-6"
      onSelect={() => startRun(request).then(announce)}
    >
      <span className="shrink-0 font-medium">{label}</span>
      <span className="text-muted tabular-nums">{terms ?? error?.message ?? "Pricing…"}</span>
    </DropdownMenu.Item>
  );
}
