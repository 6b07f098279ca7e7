import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { query } from "@/api/queries";
import type { Stretch, VersionId } from "@/api/types";
import { Message } from "@/components/Status";
import { useWorkflowId } from "@/workflow/document";

/** What differs between two versions of the open workflow, where null is the workflow as it is now. */
export function Changes({ from, to }: { from: VersionId | null; to: VersionId | null }): ReactNode {
  const { data, error } = useQuery({ ...query("compare_versions", { id: useWorkflowId(), from, to }), gcTime: 0 });
  if (error) return <Message tone="bad">{error.message}</Message>;
  if (data?.length === 0) return <p className="text-muted">Nothing, apart from where nodes are on the canvas.</p>;
  return (
    <ul aria-label="Changes" className="flex flex-col gap-2 wrap-anywhere select-text">
      {data?.map(({ words, text }) => (
        <li key={words}>
          {words}
          {text.length > 0 && <p className="passage mt-1 text-xs">{text.map(stretch)}</p>}
        </li>
      ))}
    </ul>
  );
}

export function stretch({ type, text }: Stretch, position: number): ReactNode {
  if (type === "same") return text;
  return type === "added" ? (
    <ins key={position} className="rounded-sm bg-accent-soft px-0.5 text-accent">
      {text}
    </ins>
  ) : (
    <del key={position} className="rounded-sm bg-bad-soft px-0.5 text-bad">
      {text}
    </del>
  );
}
