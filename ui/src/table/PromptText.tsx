import { type ReactNode, useCallback } from "react";
import type { PromptView } from "@/api/types";

/** A rendered prompt, with what came from the row standing out. */
export function PromptText({ prompt: { system, parts, passages } }: { prompt: PromptView }): ReactNode {
  // Passages come first, and would push the user's own words out of sight.
  const showEnd = useCallback((box: HTMLElement | null) => box?.scrollTo(0, box.scrollHeight), []);
  return (
    <div
      ref={passages.length > 0 ? showEnd : undefined}
      className="passage max-h-44 overflow-y-auto bg-sunken text-muted"
    >
      {system && (
        <details className="mb-1 text-xs">
          <summary className="cursor-default">Instructions</summary>
          {system}
        </details>
      )}
      {parts.map(({ text, inserted }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place.
        <span key={index} className={inserted ? "font-medium text-ink" : undefined}>
          {text}
        </span>
      ))}
    </div>
  );
}
