import { type ReactNode, useState } from "react";
import { useActions } from "@/actions/handlers";
import type { Node } from "@/api/types";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { openNode, useView } from "@/editor/view";
import { Answers } from "./Answers";
import { CheckDialog } from "./CheckDialog";
import { useComparedNode, useComparison } from "./comparison";
import type { Filter } from "./filters";
import { Scores } from "./Scores";
import { SetupBar } from "./SetupBar";
import { addVariant, variantsOf } from "./setup";
import { VariantForm } from "./VariantForm";

export function CompareTab(): ReactNode {
  const node = useComparedNode();
  if (node) return <NodeComparison key={node.id} node={node} />;
  return (
    <EmptyState
      title="Nothing to compare yet"
      hint="Add an AI node. Here you can then try other prompts and models on the same rows, and score them."
    >
      <Button onClick={() => useView.setState({ tab: "editor" })}>Go to the editor</Button>
    </EmptyState>
  );
}

function NodeComparison({ node }: { node: Node }): ReactNode {
  const { data, error, isFetching } = useComparison(node.id);
  const comparison = error ? undefined : data;
  const [filter, setFilter] = useState<Filter>("All");
  // Counted as the comparison does, with the node's own settings as 0.
  const [edited, setEdited] = useState<number | null>(null);
  const [checking, setChecking] = useState(false);
  const isShared = Boolean(comparison?.shared);

  useActions({
    addVariant: () => setEdited(addVariant(node) + 1),
    checkSample: comparison !== undefined && !isShared && (() => setChecking(true)),
  });

  const form = edited !== null && edited <= variantsOf(node).length && (
    <VariantForm
      key={edited}
      node={node}
      at={edited}
      result={comparison?.variants[edited]}
      onClose={() => setEdited(null)}
    />
  );
  return (
    <div data-behind={isFetching} className="flex h-full flex-col">
      <SetupBar node={node} comparison={comparison} />
      <div className="flex min-h-0 flex-1 divide-x">
        <div className="flex min-w-0 flex-1 flex-col">
          {comparison && (
            <Answers
              node={node}
              comparison={comparison}
              filter={filter}
              onFilter={setFilter}
              edited={edited}
              onEdit={setEdited}
            />
          )}
          {error && (
            <EmptyState title="This node cannot be compared yet" hint={error.message}>
              <Button onClick={() => openNode(node.id)}>Open the node</Button>
            </EmptyState>
          )}
          {!data && !error && <EmptyState title="Drawing a sample…" />}
        </div>
        {form || (comparison && <Scores comparison={comparison} filter={filter} onFilter={setFilter} />)}
      </div>
      {checking && comparison && <CheckDialog comparison={comparison} onClose={() => setChecking(false)} />}
    </div>
  );
}
