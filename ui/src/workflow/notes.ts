import type { Note, Position, Workflow } from "@/api/types";

/** A note is known by its place in the workflow's list. */

export const NOTE_SIZE = { width: 220, height: 88 };

function withNotes(workflow: Workflow, notes: Note[]): Workflow {
  return { ...workflow, notes: notes.length > 0 ? notes : undefined };
}

export function blankNote({ x, y }: Position): Note {
  return { text: "", position: { x: Math.round(x), y: Math.round(y) }, ...NOTE_SIZE };
}

export function addNotes(workflow: Workflow, added: Note[]): [Workflow, number[]] {
  const { notes = [] } = workflow;
  return [withNotes(workflow, [...notes, ...added]), added.map((_, index) => notes.length + index)];
}

export function updateNote(workflow: Workflow, index: number, change: Partial<Note>): Workflow {
  return withNotes(workflow, workflow.notes?.map((note, at) => (at === index ? { ...note, ...change } : note)) ?? []);
}

export function removeNotes(workflow: Workflow, indexes: number[]): Workflow {
  return withNotes(workflow, workflow.notes?.filter((_, index) => !indexes.includes(index)) ?? []);
}
