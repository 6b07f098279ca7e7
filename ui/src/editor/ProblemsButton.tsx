import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "@/api/types";
import { Button } from "@/components/Button";
import { Popover } from "@/components/Popover";
import { plural } from "@/lib/format";
import { useProblems } from "@/workflow/analysis";
import { nodeTitle } from "@/workflow/document";
import { openNode } from "./view";

export function ProblemsButton(): ReactNode {
  const problems = useProblems();
  if (problems.length === 0) return null;
  const trigger = (
    <Button variant="warning">
      <TriangleAlert />
      {plural(problems.length, "problem")}
    </Button>
  );
  return (
    <Popover trigger={trigger} align="end">
      {() => (
        <ul aria-label="Problems" className="overflow-y-auto p-1">
          {problems.map((problem) => (
            <li key={JSON.stringify(problem)}>
              <ProblemLink {...problem} />
            </li>
          ))}
        </ul>
      )}
    </Popover>
  );
}

function ProblemLink({ node, setting, message }: Problem): ReactNode {
  if (node === null) return <p className="px-2 py-1.5 wrap-anywhere">{message}</p>;
  return (
    <button
      type="button"
      className="w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover"
      onClick={() => openNode(node, setting)}
    >
      <span className="block font-semibold">{nodeTitle(node)}</span>
      <span className="text-muted wrap-anywhere">{message}</span>
    </button>
  );
}
