import type { ReactNode } from "react";
import type { NodeId } from "@/api/types";
import { Button, ButtonNote } from "@/components/Button";
import { plural, usd } from "@/lib/format";
import { chordLabel, useShortcuts } from "@/lib/shortcuts";
import { useIsRunning } from "@/run/runs";
import { StopButton } from "@/run/StopButton";
import { ConnectButton, useLacksProvider } from "@/settings/ConnectButton";
import type { Testing } from "./useTesting";

export function TestButton({ node, testing }: { node: NodeId; testing: Testing }): ReactNode {
  const { wholeTable, pinned, rows, ready, last, test } = testing;
  const running = useIsRunning();
  const lacksProvider = useLacksProvider(node);
  const hasRows = wholeTable || rows > 0;
  // The shortcut does not wait for `ready`, which lags a moment behind typing; the engine refuses a faulty node.
  useShortcuts({ "Mod+Enter": test }, () => hasRows && !running);

  if (running) return <StopButton />;
  if (lacksProvider) return <ConnectButton />;
  return (
    <>
      {last && <span className="px-2 whitespace-nowrap text-muted">Last test {usd(last.costUsd)}</span>}
      <Button variant="primary" disabled={!ready || !hasRows} onClick={test}>
        {wholeTable && !pinned
          ? "Test the table"
          : hasRows
            ? `Test ${plural(rows, pinned ? "pinned row" : "row")}`
            : "Tick rows to test"}
        {hasRows && <ButtonNote> · {chordLabel("Mod+Enter")}</ButtonNote>}
      </Button>
    </>
  );
}
