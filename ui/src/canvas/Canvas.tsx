import { Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Position } from "@/api/types";
import { useFileDrop } from "@/api/window";
import { Button, ButtonNote } from "@/components/Button";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { readersOf } from "@/workflow/dropped";
import { fileDraft, type NodeDraft } from "@/workflow/nodes";
import {
  afterSelection,
  clearSelection,
  deleteSelection,
  duplicateSelection,
  type LooseEnd,
  openSelection,
  placeNode,
  selectAll,
} from "./actions";
import { CanvasToolbar, SelectionToolbar } from "./CanvasToolbars";
import { FirstSteps } from "./FirstSteps";
import { Flow, FlowProvider } from "./flow/Flow";
import { useCamera } from "./flow/useCamera";
import { NodeSearch } from "./NodeSearch";

/** A search for a node to add: where it opens on screen, where the node goes, and the wire that waits for it. */
type Search = { anchor: Position; spot: Position; loose: LooseEnd | null; mustFit: boolean };

export function Canvas(): ReactNode {
  return (
    <FlowProvider>
      <Surface />
    </FlowProvider>
  );
}

function Surface(): ReactNode {
  const surface = useRef<HTMLElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const camera = useCamera(surface);
  const [search, setSearch] = useState<Search | null>(null);

  const add = (draft: NodeDraft, spot: Position, loose: LooseEnd | null = null): void => {
    camera.reveal(placeNode(draft, spot, loose));
    surface.current?.focus();
  };
  const hovering = useFileDrop(async (paths, at) => {
    for (const draft of await readersOf(paths)) add(draft, camera.spotAt(at));
  });
  const searchAfterSelection = (): void => {
    const { left = 0, bottom = 0 } = addButton.current?.getBoundingClientRect() ?? {};
    const { spot, loose } = afterSelection() ?? { spot: camera.spotAt(null), loose: null };
    setSearch({ anchor: { x: left, y: bottom }, spot, loose, mustFit: false });
  };

  // Tab and Enter keep their usual work on anything that was reached by keyboard.
  const atRest = ({ target }: KeyboardEvent): boolean => target === document.body || target === surface.current;
  useShortcuts({ Tab: searchAfterSelection, Enter: openSelection }, atRest);
  useShortcuts(
    {
      Delete: deleteSelection,
      Backspace: deleteSelection,
      "Mod+D": duplicateSelection,
      "Mod+A": selectAll,
      Escape: clearSelection,
    },
    (event) => atRest(event) || isWithin(event.target, "[data-canvas]"),
  );

  return (
    <section
      ref={surface}
      data-canvas
      data-dropping={hovering}
      aria-label="Canvas"
      tabIndex={-1}
      className="relative h-full outline-none"
    >
      <Button ref={addButton} className="absolute top-4 left-4 z-10 shadow-card" onClick={searchAfterSelection}>
        <Plus />
        Add node <ButtonNote>Tab</ButtonNote>
      </Button>
      <Flow
        onFirstShown={camera.fit}
        onPointerDone={() => surface.current?.focus()}
        onWireDropped={(loose, at) =>
          setSearch({ anchor: at, spot: camera.spotBeside(at, loose.side), loose, mustFit: true })
        }
      />
      <CanvasToolbar camera={camera} />
      <SelectionToolbar />
      <FirstSteps onFile={(path) => add(fileDraft(path), camera.spotAt(null))} />
      {hovering && (
        <div className="pointer-events-none absolute inset-2 rounded-xl border-2 border-dashed border-accent bg-accent/5" />
      )}
      {search && (
        <NodeSearch
          anchor={search.anchor}
          loose={search.loose}
          mustFit={search.mustFit}
          onPick={(draft) => add(draft, search.spot, search.loose)}
          onClose={() => setSearch(null)}
          // Leaving the search lands on a button, from which Tab moves on: the canvas is no keyboard trap.
          onEscape={() => addButton.current?.focus()}
        />
      )}
    </section>
  );
}
