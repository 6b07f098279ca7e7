import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonNote } from "@/components/Button";
import { cost } from "@/lib/format";
import { stopRun, useActiveRun } from "./runs";

export function StopButton(): ReactNode {
  const { progress, stopping } = useActiveRun() ?? {};
  const hint = stopping
    ? "Drops the calls already sent, which may still be billed"
    : "Lets the calls already sent finish";
  return (
    <Button title={hint} className="tabular-nums" onClick={stopRun}>
      <Square className="size-3 fill-current text-bad" />
      {stopping ? "Stop now" : "Stop"}
      {stopping && <ButtonNote> · waiting for sent calls</ButtonNote>}
      {!stopping && progress && <ButtonNote> · {cost(progress.costUsd)} so far</ButtonNote>}
    </Button>
  );
}
