import type { ReactNode } from "react";
import { Dialog } from "@/components/Dialog";
import { chordLabel } from "@/lib/shortcuts";
import { ACTIONS, MENUS } from "./catalogue";

type Line = [title: string, keys: string];

/** What is done by a key or a gesture alone, with no item in a menu. */
const GESTURES: Record<string, Line[]> = {
  Canvas: [
    ["Select the next node", "Arrows"],
    ["Select several", "Shift+click"],
    ["Select an area", "Shift+drag"],
    ["Zoom", "Mod+wheel"],
  ],
  "Node view and table": [
    ["Test the ticked rows", "Mod+Enter"],
    ["Back to the canvas", "Escape"],
    ["Select cells", "Shift+arrows"],
    ["Copy cells", "Mod+C"],
    ["Fix an answer", "F2"],
    ["Sort or filter a column", "Alt+↓"],
  ],
  Inbox: [
    ["Approve, reject or edit a row", "A, R, E"],
    ["Undo a decision", "Z"],
    ["Approve the rest", "Shift+A"],
    ["Continue with these", "C"],
  ],
};

const SECTIONS: [string, Line[]][] = [
  ...Object.entries(MENUS).map(([menu, groups]): [string, Line[]] => [
    menu,
    groups
      .flat()
      .flatMap((id) => ACTIONS[id].chords?.slice(0, 1).map((chord): Line => [ACTIONS[id].title, chord]) ?? []),
  ]),
  ...Object.entries(GESTURES),
];

export function HelpSheet({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="columns-2 gap-10">
        {SECTIONS.map(([heading, lines]) => (
          <section key={heading} className="break-inside-avoid pb-2">
            <h3 className="text-xs font-medium text-muted">{heading}</h3>
            <dl>
              {lines.map(([title, keys]) => (
                <div key={title} className="flex h-5.25 items-center justify-between gap-4">
                  <dt>{title.replace("…", "")}</dt>
                  <dd>
                    <kbd className="rounded border bg-sunken px-1.5 font-sans text-xs">{chordLabel(keys)}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
