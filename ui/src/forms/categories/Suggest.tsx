import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { NodeId, Suggestion } from "@/api/types";
import { Button, ButtonNote } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Message } from "@/components/Status";
import { cost } from "@/lib/format";
import type { JsonObject } from "@/lib/json";
import { everyRow, useFirstPage, useTableAt } from "@/table/rows";
import { currentId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { MAIN } from "@/workflow/wires";
import { CategoryList } from "./CategoryList";

type Accept = (records: JsonObject[]) => void;

/** Has the model draft categories from a sample of the rows. Nothing changes until the draft is accepted. */
export function Suggest({ node, onAccept }: { node: NodeId; onAccept: Accept }): ReactNode {
  const hasUnsure = Boolean(useFirstPage(everyRow(useTableAt({ node, port: MAIN }))).data?.unsure);
  const asking = useMutation({
    mutationFn: (unsure: boolean) => flush().then(() => call("suggest_categories", { id: currentId(), node, unsure })),
    onSettled: () => refetch("spending"),
  });
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button disabled={asking.isPending} onClick={() => asking.mutate(false)}>
          <Sparkles />
          {asking.isPending ? "Reading a sample…" : "Suggest categories"}
          <ButtonNote> · 1 call</ButtonNote>
        </Button>
        {hasUnsure && (
          <Button disabled={asking.isPending} onClick={() => asking.mutate(true)}>
            From the unsure rows
          </Button>
        )}
      </div>
      {asking.error && <Message tone="bad">{asking.error.message}</Message>}
      {asking.data && <Draft suggestion={asking.data} onAccept={onAccept} onClose={asking.reset} />}
    </>
  );
}

function Draft({
  suggestion,
  onAccept,
  onClose,
}: {
  suggestion: Suggestion;
  onAccept: Accept;
  onClose: () => void;
}): ReactNode {
  const [records, setRecords] = useState<JsonObject[]>(suggestion.categories);
  const accept = (): void => {
    onAccept(records);
    onClose();
  };
  return (
    <Dialog wide title="Suggested categories" onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p className="text-muted">
          A draft from a sample of your rows ({cost(suggestion.costUsd)}). The examples are quotations from them. Edit
          or remove any.
        </p>
        <CategoryList records={records} onChange={setRecords} />
        <DialogActions>
          <Button onClick={onClose}>Discard</Button>
          <Button variant="primary" onClick={accept}>
            Use these categories
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
