import type { ReactNode } from "react";
import { TextArea } from "@/components/inputs";
import { useView } from "@/editor/view";
import { classes } from "@/lib/classes";
import { edit, useDocument } from "@/workflow/document";
import { updateNote } from "@/workflow/notes";
import { typingProps } from "./typing";

export function NoteCard({ index, selected }: { index: number; selected: boolean }): ReactNode {
  const text = useDocument((state) => state.history.present.notes?.[index]?.text ?? "");
  const typing = useView((view) => view.typingIn === index);
  const box = classes(
    "block size-full rounded-lg border bg-note px-3 py-2 outline-none",
    selected ? "border-accent" : "border-note-edge",
  );
  if (typing)
    return (
      <TextArea
        label="Note"
        className={classes(box, "nodrag nowheel resize-none")}
        value={text}
        onChange={(typed) => edit((workflow) => updateNote(workflow, index, { text: typed }), `note ${index}`)}
        {...typingProps(["Escape"])}
      />
    );
  return (
    <p className={classes(box, "overflow-hidden whitespace-pre-wrap wrap-anywhere", !text && "text-muted")}>
      {text || "Double-click to write a note."}
    </p>
  );
}
