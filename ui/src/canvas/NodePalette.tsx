import { Fragment, type PointerEvent, type ReactNode, useRef, useState } from "react";
import type { KindInfo, Position } from "@/api/types";
import { useView } from "@/editor/view";
import { isWithin } from "@/lib/shortcuts";
import { useKinds } from "@/workflow/document";
import { KindIcon } from "@/workflow/KindIcon";
import type { NodeDraft } from "@/workflow/nodes";
import { wireAt } from "./flow/Wire";
import { byGroup, draftOf, GROUPS } from "./kinds";

/** How far the pointer may slip in a click. */
const SLIP = 6;

/** `at` is the point on screen that the kind was dragged to, or null if it was clicked. */
type Props = { onPick: (draft: NodeDraft, at: Position | null) => void };

/** Every kind of node, to click or to drag onto the canvas. */
export function NodePalette({ onPick }: Props): ReactNode {
  const kinds = useKinds().toSorted(byGroup);
  return (
    <nav aria-label="Node palette" className="w-52 shrink-0 overflow-y-auto border-r p-1.5">
      {kinds.map((kind, index) => (
        <Fragment key={kind.kind}>
          {kind.category !== kinds[index - 1]?.category && (
            <h2 className="px-2 pt-2 pb-0.5 text-xs font-medium text-muted">{GROUPS[kind.category]}</h2>
          )}
          <Entry kind={kind} onPick={onPick} />
        </Fragment>
      ))}
    </nav>
  );
}

/** Dragged by pointer events, because the window takes the system's own drags as files. */
function Entry({ kind, onPick }: Props & { kind: KindInfo }): ReactNode {
  const pressed = useRef<Position>(null);
  const [dragged, setDragged] = useState<Position | null>(null);

  const onPointerDown = ({ button, currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    if (button !== 0) return;
    currentTarget.setPointerCapture(pointerId);
    pressed.current = { x: clientX, y: clientY };
  };
  const onPointerMove = ({ clientX: x, clientY: y }: PointerEvent): void => {
    if (!pressed.current || (!dragged && Math.hypot(x - pressed.current.x, y - pressed.current.y) < SLIP)) return;
    setDragged({ x, y });
    useView.setState({ wireInReach: kind.inputs.length > 0 ? wireAt({ x, y }) : undefined });
  };
  const onPointerUp = (): void => {
    if (pressed.current && (!dragged || isWithin(document.elementFromPoint(dragged.x, dragged.y), "[data-canvas]")))
      onPick(draftOf(kind), dragged);
    pressed.current = null;
    setDragged(null);
    useView.setState({ wireInReach: undefined });
  };

  const face = (
    <>
      <KindIcon kind={kind} />
      <span className="truncate">{kind.title}</span>
    </>
  );
  return (
    <>
      <button
        type="button"
        title={kind.description}
        className="option w-full cursor-grab touch-none text-left hover:bg-hover focus-visible:bg-hover"
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        // Only a click by the keyboard has no count.
        onClick={({ detail }) => detail === 0 && onPick(draftOf(kind), null)}
      >
        {face}
      </button>
      {dragged && (
        <div
          className="floating option pointer-events-none fixed w-44 translate-2"
          style={{ left: dragged.x, top: dragged.y }}
        >
          {face}
        </div>
      )}
    </>
  );
}
