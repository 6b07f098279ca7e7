import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, type RefObject, useEffectEvent, useLayoutEffect, useRef } from "react";
import { classes } from "@/lib/classes";
import { difference } from "./difference";

const fromOutside = Annotation.define<true>();
const configurable = new Compartment();

const theme = EditorView.theme({
  "&.cm-editor": { flex: 1, minWidth: 0, maxHeight: "22rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flex: 1, fontFamily: "inherit", lineHeight: "1.7" },
  ".cm-content": { padding: "4px 0", caretColor: "var(--color-ink)" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder": { color: "var(--color-muted)" },
  ".cm-tooltip.cm-tooltip-autocomplete": {
    padding: "4px",
    border: "1px solid var(--color-edge)",
    borderRadius: "8px",
    background: "var(--color-surface)",
    boxShadow: "var(--shadow-float)",
    "& > ul": { fontFamily: "inherit", maxHeight: "14rem", maxWidth: "24rem" },
    "& > ul > li": { padding: "6px 8px", borderRadius: "6px" },
    "& > ul > li[aria-selected]": { background: "var(--color-hover)", color: "inherit" },
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > completion-section": {
    padding: "6px 8px 2px",
    border: "none",
    color: "var(--color-muted)",
    opacity: 1,
  },
  ".cm-tooltip.cm-completionInfo": {
    maxWidth: "18rem",
    padding: "6px 10px",
    border: "1px solid var(--color-edge)",
    borderRadius: "8px",
    background: "var(--color-surface)",
    boxShadow: "var(--shadow-float)",
  },
  ".cm-completionDetail": { color: "var(--color-muted)", fontStyle: "normal", marginLeft: "12px" },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: 600 },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--color-accent)", fontWeight: 600 },
  { tag: [tags.string, tags.regexp], color: "var(--color-good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--color-warn)" },
  { tag: tags.comment, color: "var(--color-muted)", fontStyle: "italic" },
]);

export const refuseLineBreaks = EditorState.transactionFilter.of((change) =>
  change.isUserEvent("input") && change.newDoc.lines > change.startState.doc.lines ? [] : change,
);

export function completing(...sources: CompletionSource[]): Extension {
  return autocompletion({ override: sources, icons: false, interactionDelay: 0 });
}

type Props = {
  label: string;
  value: string;
  onChange: (value: string) => void;
  extension: Extension;
  className?: string;
  viewRef?: RefObject<EditorView | null>;
};

/** CodeMirror as a controlled input. It keeps no history, because undo belongs to the workflow. */
export function CodeEditor({ label, value, onChange, extension, className, viewRef }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const ownRef = useRef<EditorView>(null);
  const view = viewRef ?? ownRef;
  const report = useEffectEvent(onChange);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        theme,
        syntaxHighlighting(colours),
        configurable.of([]),
        keymap.of(standardKeymap),
        // Completions would otherwise be cut off by a list that scrolls.
        tooltips({ parent: document.body }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromOutside)))
            report(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, view]);

  useLayoutEffect(() => view.current?.dispatch({ effects: configurable.reconfigure(extension) }), [extension, view]);

  useLayoutEffect(() => {
    const editor = view.current;
    // CodeMirror counts any line ending as one character.
    const changes = editor && difference(editor.state.doc.toString(), value.replace(/\r\n?/g, "\n"));
    if (!changes) return;
    editor.dispatch({
      changes,
      selection: { anchor: changes.from + changes.insert.length },
      annotations: fromOutside.of(true),
    });
  }, [value, view]);

  return <div ref={parent} className={classes("flex cursor-text px-0 select-text", className)} />;
}
