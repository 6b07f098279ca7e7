/** Every action that the menus, the shortcuts, the command palette and the help sheet offer. */

/**
 * Where the focus must be for an action's keys to work, so that they keep their usual work elsewhere:
 * `workflow` is anywhere but a search box or an unsent request, `canvas` is on the canvas but not in text, and `rest` is on no control at all.
 */
export type Scope = "workflow" | "canvas" | "rest";

/** The first chord is the one that is shown. */
export type Action = { title: string; chords?: string[]; scope?: Scope };

const CATALOGUE = {
  newWorkflow: { title: "New workflow", chords: ["Mod+N"] },
  openFile: { title: "New from a file…", chords: ["Mod+O"] },
  import: { title: "Import a workflow…", chords: ["Mod+I"] },
  export: { title: "Export…", chords: ["Mod+E"] },
  versions: { title: "Versions…" },
  library: { title: "Go to the library", chords: ["Mod+L"] },
  inbox: { title: "Go to the Inbox", chords: ["Mod+J"] },
  settings: { title: "Settings…", chords: ["Mod+,"] },
  quit: { title: "Quit", chords: ["Mod+Q"] },

  undo: { title: "Undo", chords: ["Mod+Z"], scope: "workflow" },
  redo: { title: "Redo", chords: ["Mod+Shift+Z", "Mod+Y"], scope: "workflow" },
  cut: { title: "Cut nodes", chords: ["Mod+X"], scope: "canvas" },
  copy: { title: "Copy nodes", chords: ["Mod+C"], scope: "canvas" },
  paste: { title: "Paste nodes", chords: ["Mod+V"], scope: "canvas" },
  duplicate: { title: "Duplicate", chords: ["Mod+D"], scope: "canvas" },
  remove: { title: "Delete", chords: ["Delete", "Backspace"], scope: "canvas" },
  selectAll: { title: "Select all nodes", chords: ["Mod+A"], scope: "canvas" },
  selectNone: { title: "Select nothing", chords: ["Escape"], scope: "canvas" },

  addNode: { title: "Add node…", chords: ["Tab"], scope: "rest" },
  addNote: { title: "Add a note", chords: ["N"], scope: "canvas" },
  open: { title: "Open", chords: ["Enter"], scope: "rest" },
  rename: { title: "Rename", chords: ["F2"], scope: "canvas" },
  disable: { title: "Disable", chords: ["D"], scope: "canvas" },
  enable: { title: "Enable", chords: ["D"], scope: "canvas" },

  assistant: { title: "Ask the assistant…", chords: ["Mod+Shift+A"] },
  acceptProposal: { title: "Accept the proposal", chords: ["Mod+Shift+Enter"] },
  discardProposal: { title: "Discard the proposal" },

  compare: { title: "Compare variants…" },
  addVariant: { title: "Add a variant" },
  runComparison: { title: "Run the comparison", chords: ["Mod+Enter"] },
  checkSample: { title: "Check a random sample…" },

  run: { title: "Run…", chords: ["Mod+Enter"], scope: "canvas" },
  runToHere: { title: "Run to here…", chords: ["R"], scope: "canvas" },
  stop: { title: "Stop the run", chords: ["Mod+."] },

  commands: { title: "Command palette…", chords: ["Mod+K"] },
  zoomIn: { title: "Zoom in", chords: ["Mod+="], scope: "canvas" },
  zoomOut: { title: "Zoom out", chords: ["Mod+-"], scope: "canvas" },
  fit: { title: "Fit the workflow in view", chords: ["Mod+0"], scope: "canvas" },
  tidy: { title: "Tidy the layout", chords: ["T"], scope: "canvas" },
  palette: { title: "Show or hide the node palette", chords: ["P"], scope: "canvas" },
  minimap: { title: "Show or hide the minimap", chords: ["M"], scope: "canvas" },

  shortcuts: { title: "Keyboard shortcuts", chords: ["F1", "Mod+/"] },
} satisfies Record<string, Action>;

export type ActionId = keyof typeof CATALOGUE;

export const ACTIONS: Record<ActionId, Action> = CATALOGUE;

/** The menu bar: each menu's groups of actions. */
export const MENUS: Record<string, ActionId[][]> = {
  File: [["newWorkflow", "openFile", "library", "inbox"], ["import", "export", "versions"], ["settings"], ["quit"]],
  Edit: [
    ["undo", "redo"],
    ["cut", "copy", "paste", "duplicate", "remove"],
    ["selectAll", "selectNone"],
    ["assistant", "acceptProposal", "discardProposal"],
  ],
  Node: [
    ["addNode", "addNote"],
    ["open", "rename", "disable", "enable"],
    ["compare", "addVariant", "checkSample"],
  ],
  Run: [["run", "runToHere", "runComparison", "stop"]],
  View: [["commands"], ["zoomIn", "zoomOut", "fit", "tidy"], ["palette", "minimap"]],
  Help: [["shortcuts"]],
};
