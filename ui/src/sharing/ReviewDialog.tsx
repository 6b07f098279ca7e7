import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "@/api/commands";
import { query, refetch, useCommand } from "@/api/queries";
import type { Choices, ImportReview, NeedGroup, WorkflowId } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { openWorkflow } from "@/editor/navigation";
import { plural } from "@/lib/format";
import { settingsChanged } from "@/settings/dialogs";
import { NeedLine } from "./NeedLine";
import { FileText, Footer, Section } from "./parts";

const GROUPS: Record<NeedGroup, string> = {
  starts: "Starts",
  reads: "Reads",
  writes: "Writes",
  contacts: "Contacts",
  uses: "Uses",
};
const PAGE_PX = 400;

/** The list must have been seen to its end before it can be allowed, so that a long one can hide nothing. */
export function ReviewDialog({ id, onClose }: { id: WorkflowId; onClose: () => void }): ReactNode {
  const [choices, setChoices] = useState<Choices>({ files: {}, models: {} });
  const review = useQuery({ ...query("review_import", { id, choices }), placeholderData: keepPreviousData, gcTime: 0 });
  const [end, setEnd] = useState<HTMLElement | null>(null);
  const isSeen = useHasBeenSeen(end);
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
      {review.data && <div ref={setEnd} />}
      {review.data && <FileText text={review.data.text} />}
      <Footer error={error}>
        <Button className="mr-auto" onClick={() => call("discard_import", { id }).then(settle)}>
          Discard
        </Button>
        <Button autoFocus onClick={onClose}>
          Decide later
        </Button>
        <Button
          variant="primary"
          disabled={!review.isSuccess || review.isFetching || allowing.isPending}
          onClick={() => (isSeen ? allowing.mutate() : end?.parentElement?.scrollBy(0, PAGE_PX))}
        >
          {isSeen || !end ? "Allow and open" : "Show the rest"}
        </Button>
      </Footer>
    </Dialog>
  );
}

/** Whether an element has yet been in view, clear of the footer. */
function useHasBeenSeen(element: HTMLElement | null): boolean {
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    if (!element) return;
    const observer = new IntersectionObserver((views) => views.some((view) => view.isIntersecting) && setSeen(true), {
      root: element.parentElement,
      rootMargin: "0px 0px -48px",
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return isSeen;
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
    </>
  );
}
