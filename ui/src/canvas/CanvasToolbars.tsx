import {
  Copy,
  Map as MapIcon,
  Minus,
  Play,
  Plus,
  Power,
  PowerOff,
  Redo2,
  StickyNote,
  Trash2,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton, ActionIcon } from "@/actions/ActionButton";
import { useHandlers } from "@/actions/handlers";
import { useView } from "@/editor/view";
import { useZoom } from "./flow/useCamera";

const BAR = "absolute flex items-center rounded-lg border border-edge bg-surface p-0.5 shadow-card";
const DIVIDER = <span className="mx-1 h-4 border-l" />;

export function CanvasToolbar({ hasMinimap }: { hasMinimap: boolean }): ReactNode {
  return (
    <div className={`${BAR} bottom-4 left-4`}>
      <ActionIcon action="zoomOut" icon={Minus} />
      <Zoom />
      <ActionIcon action="zoomIn" icon={Plus} />
      <ActionButton action="fit">Fit</ActionButton>
      <ActionButton action="tidy">Tidy</ActionButton>
      {DIVIDER}
      <ActionIcon action="addNote" icon={StickyNote} />
      <ActionIcon action="minimap" icon={MapIcon} aria-pressed={hasMinimap} />
      {DIVIDER}
      <ActionIcon action="undo" icon={Undo2} />
      <ActionIcon action="redo" icon={Redo2} />
    </div>
  );
}

function Zoom(): ReactNode {
  return <span className="w-10 text-center tabular-nums">{Math.round(useZoom() * 100)}%</span>;
}

export function SelectionToolbar(): ReactNode {
  const { runToHere, remove, duplicate, disable, enable } = useHandlers();
  const isWire = useView((view) => view.selectedWires.length === 1) && !duplicate;
  if (!remove) return null;
  return (
    <div className={`${BAR} top-4 right-4`}>
      {isWire && (
        <ActionButton action="addNode">
          <Plus />
          Insert node
        </ActionButton>
      )}
      {runToHere && <ActionIcon action="runToHere" icon={Play} />}
      {disable && <ActionIcon action="disable" icon={PowerOff} />}
      {enable && <ActionIcon action="enable" icon={Power} />}
      {duplicate && <ActionIcon action="duplicate" icon={Copy} />}
      <ActionIcon action="remove" icon={Trash2} />
    </div>
  );
}
