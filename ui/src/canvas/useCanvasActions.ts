import { useShallow } from "zustand/react/shallow";
import { isAtRest, useActions } from "@/actions/handlers";
import type { Position } from "@/api/types";
import { select, useView } from "@/editor/view";
import { useShortcuts } from "@/lib/shortcuts";
import { runToHere } from "@/run/RunDialog";
import { useIsRunning } from "@/run/runs";
import { edit, useDocument } from "@/workflow/document";
import { tidy } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import { placeNote } from "./actions";
import type { Camera } from "./flow/useCamera";
import { heightOf } from "./geometry";
import * as selection from "./selection";

/** Binds the actions on the selection and the view. `spot` is where something that is added should go. */
export function useCanvasActions(camera: Camera, spot: () => Position): void {
  const [nodes, notes, wires] = useView(
    useShallow((view) => [view.selectedNodes, view.selectedNotes, view.selectedWires] as const),
  );
  const isEmpty = useDocument((state) => state.history.present.nodes.length === 0);
  const anyEnabled = useDocument((state) => nodes.some((id) => !findNode(state.history.present, id)?.disabled));
  const hasCopy = selection.useClipboard((fragment) => fragment !== null);
  const running = useIsRunning();
  const [only] = nodes;
  const cards = nodes.length + notes.length;

  useActions({
    cut: cards > 0 && selection.cutSelection,
    copy: cards > 0 && selection.copySelection,
    paste: hasCopy && (() => selection.paste(spot())),
    duplicate: cards > 0 && selection.duplicateSelection,
    remove: cards + wires.length > 0 && selection.deleteSelection,
    selectAll: !isEmpty && selection.selectAll,
    selectNone: cards + wires.length > 0 && (() => select({})),
    addNote: () => placeNote(spot()),
    open: cards === 1 && selection.openSelection,
    rename: cards === 1 && nodes.length === 1 && selection.retitleSelection,
    disable: anyEnabled && (() => selection.setDisabled(true)),
    enable: nodes.length > 0 && !anyEnabled && (() => selection.setDisabled(false)),
    runToHere: !running && cards === 1 && only !== undefined && anyEnabled && (() => runToHere(only)),
    zoomIn: camera.zoomIn,
    zoomOut: camera.zoomOut,
    fit: !isEmpty && camera.fit,
    tidy:
      !isEmpty &&
      (() => {
        edit((workflow) => tidy(workflow, heightOf));
        camera.fit();
      }),
  });

  const step = (x: number, y: number) => (): void => {
    const id = selection.selectNeighbour({ x, y });
    if (id) camera.reveal(id);
  };
  useShortcuts(
    { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) },
    ({ target }) => isAtRest(target),
  );
}
