import { useVirtualizer } from "@tanstack/react-virtual";
import { Check, CircleSlash, Clock, LoaderCircle, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { BaseContents, BaseEntry, BaseFile } from "@/api/types";
import { IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Status, type StatusLook } from "@/components/Status";
import { plural } from "@/lib/format";
import { removeSource } from "./bases";

const LINE_HEIGHT = 33;

function lookOf({ state, passages }: BaseFile, isInHand: boolean): StatusLook {
  if (state === "indexed") return { icon: Check, word: plural(passages, "passage"), tone: "good" };
  if (state === "partial")
    return { icon: TriangleAlert, word: `In part: ${plural(passages, "passage")}`, tone: "warn" };
  if (state === "leftOut") return { icon: CircleSlash, word: "Left out", tone: "warn" };
  return isInHand
    ? { icon: LoaderCircle, word: "Indexing", tone: "accent" }
    : { icon: Clock, word: "Waiting", tone: "muted" };
}

/** What was added to a base, and the state of every file in that. */
export function Documents({
  base,
  contents: { sources, files },
}: {
  base: BaseEntry;
  contents: BaseContents;
}): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const lines = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => files[index]?.path ?? index,
    estimateSize: () => LINE_HEIGHT,
    overscan: 10,
  });
  const drawn = lines.getVirtualItems();
  return (
    <div className="flex flex-col">
      <ul aria-label="Added files and folders" className="max-h-36 shrink-0 overflow-y-auto border-b bg-sunken py-1">
        {sources.map((path) => (
          <li key={path} className="flex h-7 items-center gap-2 pr-2 pl-4 text-muted">
            {/* Cut at its start, since its end tells it from the others. */}
            <span dir="rtl" title={path} className="flex-1 truncate text-left">
              <bdi>{path}</bdi>
            </span>
            <IconButton icon={X} label={`Remove ${path}`} onClick={() => removeSource(base, path)} />
          </li>
        ))}
      </ul>
      {files.length === 0 && (
        <EmptyState title="No files here yet" hint="Any that you put in the folder are taken in." />
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus. */}
      <section ref={scroller} aria-label="Files" tabIndex={0} className="min-h-0 overflow-y-auto -outline-offset-2">
        <ul style={{ height: lines.getTotalSize(), paddingTop: drawn[0]?.start }}>
          {drawn.map(({ key, index }) => {
            const file = files[index];
            return (
              file && (
                <li key={key} ref={lines.measureElement} data-index={index} className="border-b px-4 py-1.5">
                  <div className="flex justify-between gap-3">
                    <span title={file.path} className="truncate">
                      {file.name}
                    </span>
                    <Status {...lookOf(file, base.indexing?.file === file.path)} />
                  </div>
                  {file.flaw && <p className="text-xs text-muted select-text">{file.flaw}</p>}
                </li>
              )
            );
          })}
        </ul>
      </section>
    </div>
  );
}
