import { ArrowDown, ArrowUp, ChevronDown, Funnel, Sparkle } from "lucide-react";
import { type PointerEvent, type ReactNode, useRef } from "react";
import type { ColumnProfile, View } from "@/api/types";
import { classes } from "@/lib/classes";
import { ROW_HEIGHT } from "./scroll";
import type { PlacedColumn } from "./useColumnScroll";

/** A narrower column has no room for a caption beside its bars. */
const ROOM_FOR_BOTH = 140;

type Props = {
  placed: PlacedColumn[];
  gutter: number;
  view: View;
  profiles: ColumnProfile[] | undefined;
  onMenu: ((index: number) => void) | undefined;
  onResize: (index: number, by: number) => void;
};

export function GridHeader({ placed, gutter, view, profiles, onMenu, onResize }: Props): ReactNode {
  const { sort, conditions = [] } = view;
  const order = sort?.descending ? "descending" : "ascending";
  return (
    <div
      role="row"
      aria-rowindex={1}
      className="sticky top-0 z-20 border-b bg-sunken"
      style={{ height: ROW_HEIGHT * (profiles ? 2 : 1) }}
    >
      <div className="sticky left-0 z-10 h-full border-r bg-sunken" style={{ width: gutter }} />
      {placed.map(({ column, index, left, width }) => (
        <div
          key={index}
          role="columnheader"
          aria-colindex={index + 1}
          aria-label={column.name}
          aria-sort={sort?.column === column.name ? order : undefined}
          className={classes(
            "group/column absolute inset-y-0 border-r px-2.5",
            column.added && "bg-accent-soft",
            column.type === "number" && "*:justify-end",
          )}
          style={{ left, width }}
          onContextMenu={(event) => {
            event.preventDefault();
            onMenu?.(index);
          }}
        >
          <div className="flex h-8 items-center gap-1.5 font-semibold" title={`${column.name} (${column.type})`}>
            {column.added && <Sparkle className="size-3 fill-current text-accent" />}
            <span className="truncate">{column.name}</span>
            {sort?.column === column.name &&
              (sort.descending ? <ArrowDown className="text-accent" /> : <ArrowUp className="text-accent" />)}
            {conditions.some((condition) => condition.column === column.name) && (
              <Funnel className="size-3 fill-current text-accent" />
            )}
            {onMenu && (
              <ChevronDown
                className={classes(
                  "-mr-1 text-wire group-hover/column:text-ink",
                  column.type !== "number" && "ml-auto",
                )}
              />
            )}
          </div>
          {onMenu && (
            <button
              type="button"
              aria-label={`Menu of column ${column.name}`}
              aria-haspopup="menu"
              title={`${column.name} (${column.type}): sort, filter and more (Alt+↓)`}
              tabIndex={-1}
              className="absolute inset-x-0 top-0 h-8"
              onClick={() => onMenu(index)}
            />
          )}
          <Profile profile={profiles?.[column.cell]} isNarrow={width < ROOM_FOR_BOTH} />
          <ResizeGrip onDrag={(by) => onResize(index, by)} />
        </div>
      ))}
    </div>
  );
}

function Profile({ profile, isNarrow }: { profile: ColumnProfile | undefined; isNarrow: boolean }): ReactNode {
  if (!profile) return null;
  const { bars, caption } = profile;
  return (
    <div className="flex h-6 items-end gap-2 text-xs text-muted" title={caption}>
      {bars.length > 0 && (
        <svg
          aria-hidden="true"
          viewBox={`0 0 ${bars.length} 1`}
          preserveAspectRatio="none"
          className={classes("h-5 shrink-0 fill-accent/60", isNarrow ? "max-w-full" : "max-w-1/2")}
          width={Math.min(12 * bars.length, 72)}
        >
          <path d={bars.map((height, at) => `M${at} 1h0.85v${-Math.max(height, 0.05)}h-0.85z`).join("")} />
        </svg>
      )}
      {!(isNarrow && bars.length > 0) && <span className="truncate">{caption}</span>}
    </div>
  );
}

function ResizeGrip({ onDrag }: { onDrag: (by: number) => void }): ReactNode {
  const lastX = useRef(0);
  const onPointerMove = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) onDrag(event.clientX - lastX.current);
    lastX.current = event.clientX;
  };
  return (
    <div
      title="Drag to resize, or press Alt+← and Alt+→"
      className="absolute inset-y-0 -right-px w-2 cursor-col-resize border-accent hover:border-r-2"
      onPointerDown={(event) => {
        lastX.current = event.clientX;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={onPointerMove}
    />
  );
}
