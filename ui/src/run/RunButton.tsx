import { ChevronDown, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonNote } from "@/components/Button";
import { plural } from "@/lib/format";
import { ConnectButton, useLacksProvider } from "@/settings/ConnectButton";
import { useAnalysis } from "@/workflow/analysis";
import { kindOf, useDocument } from "@/workflow/document";
import { runAndAnnounce } from "./announce";
import { RunMenu, useHasTestOnlyNode } from "./RunMenu";
import { useIsRunning } from "./runs";
import { StopButton } from "./StopButton";
import { quoteTerms } from "./wording";

/** Says what a run will do and cost, or what stands in its way. */
export function RunButton(): ReactNode {
  const running = useIsRunning();
  const quote = useAnalysis((state) => state.preview?.quote);
  const previewing = useAnalysis((state) => state.previewing);
  const isEmpty = useDocument((state) => state.history.present.nodes.length === 0);
  const usesModel = useDocument((state) => state.history.present.nodes.some((node) => kindOf(node)?.category === "ai"));
  const lacksProvider = useLacksProvider();
  const testOnly = useHasTestOnlyNode();
  const icon = <Play className="size-3 fill-current" />;

  if (running) return <StopButton />;
  if (usesModel && lacksProvider) return <ConnectButton />;
  if (!quote || isEmpty)
    return (
      <Button variant="primary" disabled>
        {icon}Run
      </Button>
    );
  if (testOnly) {
    return (
      <RunMenu>
        <Button variant="primary">
          {icon}Run
          <ChevronDown />
        </Button>
      </RunMenu>
    );
  }
  return (
    // A quote that is being worked out again is not one to agree to.
    <Button variant="primary" disabled={previewing} onClick={() => runAndAnnounce({})}>
      {icon}
      {quote.calls > 0 ? `Run ${plural(quote.calls, "row")}` : "Run"}
      {usesModel && <ButtonNote> · {quoteTerms(quote)}</ButtonNote>}
    </Button>
  );
}
