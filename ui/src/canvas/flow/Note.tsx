import { type NodeProps, NodeResizeControl, type OnResizeEnd } from "@xyflow/react";
import type { ReactNode } from "react";
import { edit } from "@/workflow/document";
import { updateNote } from "@/workflow/notes";
import { NoteCard } from "../NoteCard";
import { noteIndex } from "./useElements";

/** A note, with a corner to resize it by while it is selected. */
export function Note({ id, selected }: NodeProps): ReactNode {
  const index = noteIndex(id) ?? 0;
  const onResizeEnd: OnResizeEnd = (_, { width, height }) =>
    edit((workflow) => updateNote(workflow, index, { width: Math.round(width), height: Math.round(height) }));
  return (
    <>
      <NoteCard index={index} selected={selected} />
      {selected && (
        <NodeResizeControl
          minWidth={120}
          minHeight={40}
          onResizeEnd={onResizeEnd}
          className="size-2.5 rounded-xs border-surface bg-accent"
        />
      )}
    </>
  );
}
