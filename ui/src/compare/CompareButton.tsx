import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/actions/ActionButton";
import { useActions } from "@/actions/handlers";
import type { NodeId } from "@/api/types";
import { ButtonNote } from "@/components/Button";
import { announce } from "@/run/announce";
import { startComparison, useIsRunning } from "@/run/runs";
import { StopButton } from "@/run/StopButton";
import { quoteLine } from "@/run/wording";
import { ConnectButton, useLacksProvider } from "@/settings/ConnectButton";
import { useIsBehind } from "@/workflow/sync";
import { useComparedNode, useComparison } from "./comparison";

/** Buys the answers that the comparison lacks, at the price that it shows. */
export function CompareButton(): ReactNode {
  const node = useComparedNode();
  return node && <Buy node={node.id} />;
}

function Buy({ node }: { node: NodeId }): ReactNode {
  const { data, error, isFetching } = useComparison(node);
  const [running, behind, lacksProvider] = [useIsRunning(), useIsBehind(), useLacksProvider(node)];
  const quote = error ? undefined : data?.quote;
  const buy = async (): Promise<void> => {
    const report = await startComparison(node);
    const advice = report.status === "paused" && "A comparison goes on when you run it again.";
    // The nodes of its report are not on the canvas, and their failures show in place.
    announce({ ...report, nodes: {}, message: [report.message, advice].filter(Boolean).join(" ") });
  };
  useActions({ runComparison: !running && !behind && !isFetching && Boolean(quote?.calls) && buy });

  if (running) return <StopButton />;
  if (lacksProvider) return <ConnectButton />;
  return (
    <ActionButton action="runComparison" variant="primary" className="tabular-nums">
      <Play className="size-3 fill-current" />
      Run the comparison
      {quote && <ButtonNote> · {quote.calls > 0 ? quoteLine(quote) : "nothing to buy"}</ButtonNote>}
    </ActionButton>
  );
}
