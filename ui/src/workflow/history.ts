/** Undo and redo over immutable snapshots. */
export type History<T> = {
  past: T[];
  present: T;
  future: T[];
  /** The edit that made the present, for as long as the next may merge into it. */
  last: Stroke | null;
};

/** Strokes of one name in quick succession, such as keys typed in one field, undo together. */
export type Stroke = { name: string; at: number };

const DEPTH = 200;
const MERGE_WITHIN_MS = 1000;

export function begin<T>(present: T): History<T> {
  return { past: [], present, future: [], last: null };
}

export function record<T>(history: History<T>, present: T, stroke: Stroke | null = null): History<T> {
  const { last } = history;
  const merges = stroke && last && stroke.name === last.name && stroke.at - last.at < MERGE_WITHIN_MS;
  const past = merges ? history.past : [...history.past, history.present].slice(-DEPTH);
  return { past, present, future: [], last: stroke };
}

export function undo<T>(history: History<T>): History<T> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future], last: null };
}

export function redo<T>(history: History<T>): History<T> {
  const [present, ...future] = history.future;
  if (present === undefined) return history;
  return { past: [...history.past, history.present], present, future, last: null };
}
