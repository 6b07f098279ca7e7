import { PanelLeft, Plus, Sparkles } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { ActionButton, ActionIcon } from "@/actions/ActionButton";
import type { ActionId } from "@/actions/catalogue";
import { itemsOf, useActions } from "@/actions/handlers";
import type { Position } from "@/api/types";
import { useFileDrop } from "@/api/window";
import { Button, ButtonNote } from "@/components/Button";
import { MenuAt } from "@/components/Menu";
import { useRemembered } from "@/lib/remembered";
import { isWithin } from "@/lib/shortcuts";
import { importAmong } from "@/sharing/dialogs";
import { useDocument } from "@/workflow/document";
import { readersOf } from "@/workflow/dropped";
import { fileDraft, type NodeDraft } from "@/workflow/nodes";
import { afterSelection, inSelectedWire, type Place, placeNode } from "./actions";
import { CanvasToolbar, SelectionToolbar } from "./CanvasToolbars";
import { FirstSteps } from "./FirstSteps";
import { Flow, FlowProvider, type Pointed } from "./flow/Flow";
import { useCamera } from "./flow/useCamera";
import { wireAt } from "./flow/Wire";
import { NodePalette } from "./NodePalette";
import { NodeSearch } from "./NodeSearch";
import { useCanvasActions } from "./useCanvasActions";
import { useProposalInView } from "./useProposalInView";

/** Until the user says otherwise, a workflow with this many nodes has a minimap. */
const MAPPED_FROM = 12;

const MENUS: Record<Pointed, ActionId[][]> = {
  card: [["open", "runToHere"], ["rename", "disable", "enable"], ["cut", "copy", "duplicate"], ["remove"]],
  wire: [["addNode"], ["remove"]],
  nothing: [
    ["addNode", "addNote", "paste"],
    ["selectAll", "tidy", "fit"],
  ],
};

/** A search for a node to add: where it opens on screen, and where the node goes. */
type Search = { anchor: Position; place: Place; mustFit: boolean };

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
  const [menu, setMenu] = useState<{ on: Pointed; at: Position } | null>(null);
  const [hasPalette, setHasPalette] = useRemembered("palette", false);
  const [wantsMinimap, setWantsMinimap] = useRemembered<boolean | null>("minimap", null);
  const isLarge = useDocument((state) => state.history.present.nodes.length >= MAPPED_FROM);
  const hasMinimap = wantsMinimap ?? isLarge;

  const add = (draft: NodeDraft, place: Place): void => {
    camera.reveal(placeNode(draft, place));
    surface.current?.focus();
  };
  const hovering = useFileDrop(async (paths, at) => {
    for (const draft of await readersOf(await importAmong(paths))) add(draft, { spot: camera.spotAt(at) });
  });
  const spot = (): Position => camera.spotAt(menu?.at ?? null);
  const nextPlace = (): Place => (menu?.on !== "nothing" && (inSelectedWire() ?? afterSelection())) || { spot: spot() };
  const startSearch = (at = menu?.at): void => {
    const { left = 0, bottom = 0 } = addButton.current?.getBoundingClientRect() ?? {};
    const place = nextPlace();
    setSearch({ anchor: at ?? { x: left, y: bottom }, place, mustFit: Boolean(place.onWire) });
  };

  useCanvasActions(camera, spot);
  useProposalInView(camera);
  useActions({
    addNode: () => startSearch(),
    palette: () => setHasPalette(!hasPalette),
    minimap: () => setWantsMinimap(!hasMinimap),
  });

  return (
    <div className="flex h-full">
      {hasPalette && (
        <NodePalette
          onPick={(draft, at) => add(draft, at ? { spot: camera.spotAt(at), onWire: wireAt(at) } : nextPlace())}
        />
      )}
      <section
        ref={surface}
        data-canvas
        data-dropping={hovering}
        aria-label="Canvas"
        tabIndex={-1}
        className="relative min-w-0 flex-1 outline-none"
      >
        <div className="absolute top-4 left-4 z-10 flex gap-2">
          <Button ref={addButton} className="shadow-card" onClick={() => startSearch()}>
            <Plus />
            Add node <ButtonNote>Tab</ButtonNote>
          </Button>
          <ActionIcon action="palette" icon={PanelLeft} variant="plain" aria-pressed={hasPalette} />
          <ActionButton action="assistant" variant="plain" className="shadow-card">
            <Sparkles className="text-accent" />
            Assistant
          </ActionButton>
        </div>
        <Flow
          hasMinimap={hasMinimap}
          onFirstShown={camera.fit}
          onPointerDone={({ target }) => isWithin(target, "input, textarea") || menu || surface.current?.focus()}
          onMenu={(on, at) => setMenu({ on, at })}
          onWireOpened={startSearch}
          onWireDropped={(loose, at) =>
            setSearch({ anchor: at, place: { spot: camera.spotBeside(at, loose.side), loose }, mustFit: true })
          }
        />
        <CanvasToolbar hasMinimap={hasMinimap} />
        <SelectionToolbar />
        <FirstSteps onFile={(path) => add(fileDraft(path), { spot: spot() })} />
        {hovering && (
          <div className="pointer-events-none absolute inset-2 rounded-xl border-2 border-dashed border-accent bg-accent/5" />
        )}
        {menu && (
          <MenuAt
            label="Canvas actions"
            at={menu.at}
            groups={MENUS[menu.on].map(itemsOf)}
            onClose={() => {
              setMenu(null);
              surface.current?.focus();
            }}
          />
        )}
        {search && !menu && (
          <NodeSearch
            {...search}
            onPick={(draft) => add(draft, search.place)}
            onClose={() => setSearch(null)}
            // Leaving the search lands on a button, from which Tab moves on: the canvas is no keyboard trap.
            onEscape={() => addButton.current?.focus()}
          />
        )}
      </section>
    </div>
  );
}
