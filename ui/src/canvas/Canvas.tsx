import { Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { call } from "@/api/commands";
import type { Position } from "@/api/types";
import { useFileDrop } from "@/api/window";
import { Button, ButtonNote } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { openNode, useView } from "@/editor/view";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { currentWorkflow, kindOf, useDocument } from "@/workflow/document";
import { after } from "@/workflow/layout";
import { fileDraft, findNode, type NodeDraft } from "@/workflow/nodes";
import { MAIN } from "@/workflow/wires";
import { clearSelection, deleteSelection, duplicateSelection, type LooseEnd, placeNode, selectAll } from "./actions";
import { CanvasToolbar, SelectionToolbar } from "./CanvasToolbars";
import { Flow, FlowProvider } from "./flow/Flow";
import { useCamera } from "./flow/useCamera";
import { NodeSearch } from "./NodeSearch";

/** A search for a node to add: where it opens on screen, where the node goes, and the wire that waits for it. */
type Search = { anchor: Position; spot: Position; loose: LooseEnd | null; required: boolean };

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
  const nodeCount = useDocument((state) => state.history.present.nodes.length);

  const add = (draft: NodeDraft, spot: Position, loose: LooseEnd | null = null): void => {
    camera.reveal(placeNode(draft, spot, loose));
    surface.current?.focus();
  };
  const hovering = useFileDrop((paths, at) => {
    for (const path of paths) add(fileDraft(path), camera.spotAt(at));
  });
  const chooseFile = async (): Promise<void> => {
    const path = await call("choose_file", { purpose: "open", current: null });
    if (path !== null) add(fileDraft(path), camera.spotAt(null));
  };
  const searchAfterSelection = (): void => {
    const { left = 0, bottom = 0 } = addButton.current?.getBoundingClientRect() ?? {};
    const workflow = currentWorkflow();
    const only = workflow.nodes.length === 1 ? workflow.nodes[0] : undefined;
    const previous = findNode(workflow, useView.getState().selectedNodes.at(-1) ?? "") ?? only;
    const loose =
      previous && kindOf(previous)?.outputs.includes(MAIN)
        ? { node: previous.id, port: MAIN, side: "output" as const }
        : null;
    setSearch({
      anchor: { x: left, y: bottom },
      spot: previous ? after(previous) : camera.spotAt(null),
      loose,
      required: false,
    });
  };
  const openSelected = (): void => {
    const id = useView.getState().selectedNodes.at(-1);
    if (id) openNode(id);
  };

  // Tab and Enter keep their usual work on anything that was reached by keyboard.
  const atRest = ({ target }: KeyboardEvent): boolean => target === document.body || target === surface.current;
  useShortcuts({ Tab: searchAfterSelection, Enter: openSelected }, atRest);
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
        onPointerDone={() => surface.current?.focus()}
        onWireDropped={(loose, at) =>
          setSearch({ anchor: at, spot: camera.spotBeside(at, loose.side), loose, required: true })
        }
      />
      <CanvasToolbar camera={camera} />
      <SelectionToolbar />
      {nodeCount === 0 && (
        <div className="pointer-events-none absolute inset-0">
          <EmptyState title="Drop a spreadsheet here" hint="Or press Tab to add any other node.">
            <Button onClick={chooseFile}>Choose a file…</Button>
          </EmptyState>
        </div>
      )}
      {nodeCount === 1 && (
        <p className="pointer-events-none absolute inset-x-0 top-5.5 text-center text-muted">
          Next, press Tab to add an AI step. Double-click a node to set it up.
        </p>
      )}
      {hovering && (
        <div className="pointer-events-none absolute inset-2 rounded-xl border-2 border-dashed border-accent bg-accent/5" />
      )}
      {search && (
        <NodeSearch
          anchor={search.anchor}
          loose={search.loose}
          mustFit={search.required}
          onPick={(draft) => add(draft, search.spot, search.loose)}
          onClose={() => setSearch(null)}
          // Leaving the search lands on a button, from which Tab moves on: the canvas is no keyboard trap.
          onEscape={() => addButton.current?.focus()}
        />
      )}
    </section>
  );
}
