import type { ReactNode } from "react";
import type { Hit, Passage, RowDetail } from "@/api/types";
import { Field } from "@/components/Field";

/** Passages beneath their sources, the best first, with any keywords picked out. */
export function Passages({ passages }: { passages: (Passage & Partial<Hit>)[] }): ReactNode {
  return (
    <ol className="flex flex-col gap-2">
      {passages.map(({ file, section, text, stretches = [text] }, rank) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two passages may be alike in all but their rank.
        <li key={rank} className="passage">
          <p className="truncate text-xs text-muted" title={file}>
            <span className="font-medium text-ink">{file}</span>
            {section && ` › ${section}`}
          </p>
          {stretches.map((stretch, place) =>
            place % 2 === 0 ? (
              stretch
            ) : (
              // biome-ignore lint/suspicious/noArrayIndexKey: a stretch has no identity but its place.
              <mark key={place} className="rounded-xs bg-warn-soft font-medium text-ink">
                {stretch}
              </mark>
            ),
          )}
        </li>
      ))}
    </ol>
  );
}

/** The passages that go with a row's prompt, if any do. */
export function Sources({ detail }: { detail: RowDetail | undefined }): ReactNode {
  const passages = detail?.prompt?.passages ?? [];
  return (
    passages.length > 0 && (
      <Field label="Sources" aside="The best match first">
        <Passages passages={passages} />
      </Field>
    )
  );
}
