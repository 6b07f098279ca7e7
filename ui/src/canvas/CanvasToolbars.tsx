import { Copy, Minus, Plus, Redo2, Trash2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/components/Button";
import { useView } from "@/editor/view";
import { chordLabel } from "@/lib/shortcuts";
import { edit, redo, undo, useDocument } from "@/workflow/document";
import { tidy } from "@/workflow/layout";
import { deleteSelection, duplicateSelection } from "./actions";
import { type Camera, useZoom } from "./flow/useCamera";
import { heightOf } from "./geometry";

const BAR = "absolute bottom-4 flex items-center rounded-lg border border-edge bg-surface p-0.5 shadow-card";

export function CanvasToolbar({ camera }: { camera: Camera }): ReactNode {
  const zoom = useZoom();
  const canUndo = useDocument((state) => state.history.past.length > 0);
  const canRedo = useDocument((state) => state.history.future.length > 0);
  const tidyAndFit = (): void => {
    edit((workflow) => tidy(workflow, heightOf));
    camera.fit();
  };
  return (
    <div className={`${BAR} left-4`}>
      <IconButton icon={Minus} label="Zoom out" onClick={camera.zoomOut} />
      <span className="w-10 text-center tabular-nums">{Math.round(zoom * 100)}%</span>
      <IconButton icon={Plus} label="Zoom in" onClick={camera.zoomIn} />
      <Button variant="quiet" onClick={camera.fit}>
        Fit
      </Button>
      <Button variant="quiet" onClick={tidyAndFit}>
        Tidy
      </Button>
      <span className="mx-1 h-4 border-l" />
      <IconButton icon={Undo2} label={`Undo (${chordLabel("Mod+Z")})`} disabled={!canUndo} onClick={undo} />
      <IconButton icon={Redo2} label={`Redo (${chordLabel("Mod+Shift+Z")})`} disabled={!canRedo} onClick={redo} />
    </div>
  );
}

export function SelectionToolbar(): ReactNode {
  const hasNodes = useView((view) => view.selectedNodes.length > 0);
  const hasWires = useView((view) => view.selectedWires.length > 0);
  if (!hasNodes && !hasWires) return null;
  return (
    <div className={`${BAR} right-4`}>
      {hasNodes && (
        <Button variant="quiet" title={chordLabel("Mod+D")} onClick={duplicateSelection}>
          <Copy />
          Duplicate
        </Button>
      )}
      <Button variant="quiet" onClick={deleteSelection}>
        <Trash2 />
        Delete
      </Button>
    </div>
  );
}
