import { ChevronDown, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonNote } from "@/components/Button";
import { plural } from "@/lib/format";
import { ConnectButton, useLacksProvider } from "@/settings/ConnectButton";
import { useAnalysis } from "@/workflow/analysis";
import { useWorkflow } from "@/workflow/document";
import { announce } from "./announce";
import { questionsOf } from "./InputsForm";
import { ResumeButton, useResumable } from "./ResumeButton";
import { RunMenu, useHasTestOnlyNode } from "./RunMenu";
import { startRun, useIsRunning } from "./runs";
import { StopButton } from "./StopButton";
import { quoteLine, quoteTerms } from "./wording";

/** Says what a run will do and cost, or what stands in its way. */
export function RunButton(): ReactNode {
  const running = useIsRunning();
  const lacksProvider = useLacksProvider();
  const resumable = useResumable();

  if (running) return <StopButton />;
  if (lacksProvider) return <ConnectButton />;
  // A run that reached its end has only failed rows left, and the table offers to retry those.
  if (!resumable || resumable.status === "incomplete") return <StartButton />;
  return (
    <>
      <RunMenu>
        <Button>
          New run
          <ChevronDown />
        </Button>
      </RunMenu>
      {(resumable.status !== "waiting" || resumable.inInbox === 0) && <ResumeButton primary report={resumable} />}
    </>
  );
}

function StartButton(): ReactNode {
  const workflow = useWorkflow();
  const quote = useAnalysis((state) => state.preview?.quote);
  const previewing = useAnalysis((state) => state.previewing);
  const testOnly = useHasTestOnlyNode();
  const icon = <Play className="size-3 fill-current" />;

  // Inputs that are not filled in yet leave no quote, and the menu is where they are filled in.
  if (questionsOf(workflow).length > 0 || (quote && testOnly)) {
    return (
      <RunMenu>
        <Button variant="primary">
          {icon}Run
          <ChevronDown />
        </Button>
      </RunMenu>
    );
  }
  if (!quote || workflow.nodes.length === 0)
    return (
      <Button variant="primary" disabled>
        {icon}Run
      </Button>
    );

  // With several nodes asking, there are more calls than rows.
  const oneAsker = Object.values(quote.nodes).filter(({ calls }) => calls > 0).length === 1;
  return (
    // A quote that is being worked out again is not one to agree to.
    <Button variant="primary" disabled={previewing} onClick={() => startRun({}).then(announce)}>
      {icon}
      {oneAsker ? `Run ${plural(quote.rows, "row")}` : "Run"}
      {quote.calls + quote.reused > 0 && <ButtonNote> · {oneAsker ? quoteTerms(quote) : quoteLine(quote)}</ButtonNote>}
    </Button>
  );
}
