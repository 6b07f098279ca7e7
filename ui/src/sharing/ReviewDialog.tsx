import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "@/api/commands";
import { query, refetch, useCommand } from "@/api/queries";
import type { Choices, ImportReview, NeedGroup, WorkflowId } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Message } from "@/components/Status";
import { openWorkflow } from "@/editor/navigation";
import { plural } from "@/lib/format";
import { settingsChanged } from "@/settings/dialogs";
import { NeedLine } from "./NeedLine";
import { FileText, Section } from "./parts";

const GROUPS: Record<NeedGroup, string> = { reads: "Reads", writes: "Writes", contacts: "Contacts", uses: "Uses" };

/** Its buttons come after the list, and scroll with it, so that nothing can be allowed unseen. */
export function ReviewDialog({ id, onClose }: { id: WorkflowId; onClose: () => void }): ReactNode {
  const [choices, setChoices] = useState<Choices>({ files: {}, models: {} });
  const review = useQuery({ ...query("review_import", { id, choices }), placeholderData: keepPreviousData, gcTime: 0 });
  const providers = useCommand("list_providers").data;
  // A provider can be connected from within the review.
  useEffect(() => void (providers && refetch("review_import")), [providers]);
  const settle = async (): Promise<void> => {
    onClose();
    await refetch("list_shelf", "list_workflows");
  };
  const allowing = useMutation({
    mutationFn: () => call("allow_import", { id, choices }),
    onSuccess: () => Promise.all([openWorkflow(id).then(settingsChanged), settle()]),
  });
  const error = review.error ?? allowing.error;
  return (
    <Dialog wide title={review.data ? `Import “${review.data.name}”` : "Import"} onClose={onClose}>
      {review.data && <Listing review={review.data} choices={choices} onChange={setChoices} />}
      {error && <Message tone="bad">{error.message}</Message>}
      <DialogActions>
        <Button className="mr-auto" onClick={() => call("discard_import", { id }).then(settle)}>
          Discard
        </Button>
        <Button onClick={onClose}>Decide later</Button>
        <Button
          variant="primary"
          disabled={!review.isSuccess || review.isFetching || allowing.isPending}
          onClick={() => allowing.mutate()}
        >
          Allow and open
        </Button>
      </DialogActions>
    </Dialog>
  );
}

type ListingProps = { review: ImportReview; choices: Choices; onChange: (choices: Choices) => void };

function Listing({ review, choices, onChange }: ListingProps): ReactNode {
  return (
    <>
      {review.description && <p className="line-clamp-2 pb-1 wrap-anywhere">{review.description}</p>}
      <p className="pb-3 text-muted">
        None of its {plural(review.nodes, "node")} has run. This is all that it can do once you allow it.
      </p>
      {Object.entries(GROUPS).map(([group, title]) => {
        const lines = review.lines.filter((line) => line.group === group);
        return (
          (lines.length > 0 || group !== "uses") && (
            <Section key={group} title={title}>
              {lines.map((line) => (
                <NeedLine key={JSON.stringify(line.need)} line={line} choices={choices} onChange={onChange} />
              ))}
              {lines.length === 0 && <p className="text-muted">Nothing</p>}
            </Section>
          )
        );
      })}
      {review.parts.length > 0 && (
        <Section title="Brings">
          <div>
            <p>{review.parts.join(" · ")}</p>
            <p className="text-xs text-muted">These join your library, and replace nothing in it.</p>
          </div>
        </Section>
      )}
      {review.gaps.length > 0 && (
        <Section title="To mend">
          {review.gaps.map((gap) => (
            <p key={gap}>{gap}</p>
          ))}
        </Section>
      )}
      <FileText text={review.text} />
    </>
  );
}
