import { Pencil, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Comparison, Node, VariantResult } from "@/api/types";
import { Button } from "@/components/Button";
import { Status } from "@/components/Status";
import { notify } from "@/components/toasts";
import { count, facts } from "@/lib/format";
import { useNodeProgress } from "@/run/runs";
import { progressLook } from "@/run/wording";
import { undo } from "@/workflow/document";
import { adoptVariant, variantsOf } from "./setup";
import { economics, interval, percent } from "./wording";

type Props = { node: Node; comparison: Comparison; at: number; onEdit: (variant: number | null) => void };

export function VariantHead({ node, comparison, at, onEdit }: Props): ReactNode {
  const variant = comparison.variants[at] as VariantResult;
  const { name, model, settings, problems } = variant;
  const adopt = async (): Promise<void> => {
    // The comparison is a moment behind the document, so a second click finds another variant in this place.
    if (variantsOf(node)[at - 1]?.name !== name) return;
    onEdit(null);
    await adoptVariant(node, at - 1);
    const lines = ["Its answers will be reused. The node's earlier settings stay here as a variant."];
    notify({ tone: "good", title: `Adopted ${name}`, lines, action: { label: "Undo", run: undo } });
  };
  const about = facts(
    model,
    at > 0 && (settings.length === 0 ? "no change yet" : settings.filter((title) => title !== "Model").join(", ")),
  );
  return (
    <>
      <div className="-mt-1 -ml-1.5 flex items-center justify-between">
        <button
          type="button"
          aria-label={`Edit ${name}`}
          title={`Edit ${name}`}
          className="flex h-7 min-w-0 items-center gap-1.5 rounded-md px-1.5 hover:bg-hover"
          onClick={() => onEdit(at)}
        >
          <span className="truncate font-semibold">{name}</span>
          <Pencil className="size-3 text-muted" />
        </button>
        {at > 0 && (
          <Button
            variant="quiet"
            aria-label={`Adopt ${name}`}
            title="Give the node these settings"
            className="px-1! font-medium text-accent!"
            disabled={problems.length > 0 || settings.length === 0}
            onClick={adopt}
          >
            Adopt
          </Button>
        )}
      </div>
      <p title={about} className="truncate text-xs text-muted">
        {about}
      </p>
      <Standing variant={variant} />
    </>
  );
}

function Standing({ variant }: { variant: VariantResult }): ReactNode {
  const { score, problems, answered, failed, notRun, notJudged } = variant;
  const progress = useNodeProgress(variant.node);
  const [problem] = problems;
  if (problem)
    return (
      <p title={problem.message} className="mt-1 line-clamp-2 text-xs text-warn">
        <TriangleAlert className="mr-1 inline size-3 align-[-1px]" />
        {problem.message}
      </p>
    );
  const isAtWork = typeof progress === "object" && !progress.finished;
  const lacks = facts(notRun > 0 && `${count(notRun)} not run`, notJudged > 0 && `${count(notJudged)} not judged`);
  return (
    <div className="mt-1 tabular-nums">
      {score && (
        <p title={`${count(score.right)} of ${count(score.of)} right, and the 95% interval`}>
          <span className="text-[17px] font-semibold">{percent(score.accuracy)}</span>{" "}
          <span className="text-muted">{interval(score)}</span>
        </p>
      )}
      {answered + failed > 0 && (
        <p title="The cost of 1,000 rows, and the time that one row takes" className="truncate text-xs">
          {economics(variant)}
        </p>
      )}
      <p className="truncate text-xs text-muted">{isAtWork ? <Status {...progressLook(progress)} /> : lacks}</p>
    </div>
  );
}
