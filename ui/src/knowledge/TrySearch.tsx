import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { query } from "@/api/queries";
import type { BaseEntry } from "@/api/types";
import { EmptyState } from "@/components/EmptyState";
import { TextInput } from "@/components/inputs";
import { useDebounced } from "@/lib/useDebounced";
import { Passages } from "./Passages";

export function TrySearch({ base }: { base: BaseEntry }): ReactNode {
  const [typed, setTyped] = useState("");
  const words = useDebounced(typed.trim(), 200);
  const search = query("search_knowledge", { base: base.id, query: words });
  const { data: hits, error } = useQuery({
    ...search,
    queryKey: [...search.queryKey, base.passages],
    enabled: words !== "" && base.passages > 0,
    placeholderData: keepPreviousData,
  });
  const body = (): ReactNode => {
    if (base.passages === 0) return <EmptyState title="Nothing is indexed yet" />;
    if (words === "") {
      const hint = "To use this base, choose it under Knowledge in any AI node.";
      return <EmptyState title="See what a question finds" hint={hint} />;
    }
    if (error) return <EmptyState title="The search failed" hint={error.message} />;
    return (
      hits && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus.
        <section key={words} aria-label="Found" tabIndex={0} className="overflow-y-auto px-4 pb-4 -outline-offset-2">
          <Passages passages={hits} />
        </section>
      )
    );
  };
  return (
    <div className="flex flex-col">
      <div className="px-4 py-3">
        <TextInput label="Try a search" placeholder="Try a search" value={typed} onChange={setTyped} />
      </div>
      {body()}
    </div>
  );
}
