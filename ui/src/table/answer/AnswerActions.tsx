import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { useIsRunning } from "@/run/runs";
import { testRows } from "@/run/testRows";
import { type Answer, judge } from "./judge";

export type Fixing = { fixing: boolean; onFixing: (fixing: boolean) => void };

export function AnswerActions({ fixing, onFixing, ...answer }: Answer & Fixing): ReactNode {
  const { table, row, review } = answer;
  const running = useIsRunning();
  const open = review.fields.filter(({ fixed }) => fixed === null || review.lapse);
  const isAnswered = review.fields.some(({ byModel }) => byModel !== null);
  const isUnsure =
    review.fields.length === 1 && open.some(({ choices, byModel }) => choices.length > 0 && byModel === "");
  const isConfirmed = !review.lapse && open.every(({ confirmed, byModel }) => confirmed === byModel);
  const fresh = isAnswered || row.status === "failed";
  return (
    <>
      {isAnswered && open.length > 0 && !isUnsure && (
        <Button
          title="Keeps this answer as a label of what is right"
          aria-pressed={isConfirmed}
          className="aria-pressed:border-good aria-pressed:text-good"
          onClick={() => !isConfirmed && judge(answer, { type: "confirm" })}
        >
          <Check />
          Correct
        </Button>
      )}
      <Button aria-pressed={fixing} className="aria-pressed:bg-hover" onClick={() => onFixing(!fixing)}>
        Fix answer
      </Button>
      <Button
        disabled={running}
        onClick={() => testRows({ node: table.node, rows: [row.id], fresh, pinned: table.pinned })}
      >
        {fresh ? "Ask again" : "Test this row"}
      </Button>
    </>
  );
}
