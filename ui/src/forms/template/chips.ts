import type { CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Function as FormulaFunction, Variable } from "@/api/types";
import { completing } from "../CodeEditor";
import { completeNames, functionOptions, variableOptions } from "../formula/completion";

const PLACEHOLDER = /\{\{\s*(.*?)\s*\}\}/g;
const OPENED = /\{\{[^{}]*/;
const REST = /^[^{}\n]*\}\}/;
/** Sets a formula apart from a lone name. */
const OPERATOR = /[(+*/~<>=]| - /;

export function placeholderFor({ expression }: Variable): string {
  return `{{ ${expression} }}`;
}

export function namesColumn({ expression }: Variable): boolean {
  return /^row[.[]/.test(expression);
}

/** Each `{{ … }}` in a template, with the variable it names if it is exactly one that the engine offered. */
export function placeholdersIn(
  text: string,
  variables: Variable[],
): { from: number; to: number; variable: Variable | undefined }[] {
  return [...text.matchAll(PLACEHOLDER)].map((match) => ({
    from: match.index,
    to: match.index + match[0].length,
    variable: variables.find(({ expression }) => expression === match[1]),
  }));
}

class Chip extends WidgetType {
  constructor(readonly variable: Variable) {
    super();
  }

  override eq({ variable }: Chip): boolean {
    return variable.expression === this.variable.expression && variable.label === this.variable.label;
  }

  override toDOM(): HTMLElement {
    const chip = document.createElement("span");
    chip.className = "chip";
    chip.textContent = this.variable.label;
    chip.title = placeholderFor(this.variable);
    return chip;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

const formula = Decoration.mark({ class: "rounded bg-hover py-0.5 font-mono text-xs" });

function completeFrom(variables: Variable[]): CompletionSource {
  return (context) => {
    const opened = context.matchBefore(OPENED);
    if (!opened || OPERATOR.test(opened.text.split("[")[0] ?? "")) return null;
    return {
      from: opened.from + opened.text.search(/[^{\s]|$/),
      options: variables.map((variable, index) => ({
        label: variable.expression,
        displayLabel: variable.label,
        detail: variable.group,
        sortText: String(index).padStart(6, "0"),
        apply(view, _completion, _from, to) {
          const rest = REST.exec(view.state.sliceDoc(to))?.[0] ?? "";
          const insert = placeholderFor(variable);
          view.dispatch({
            changes: { from: opened.from, to: to + rest.length, insert },
            selection: { anchor: opened.from + insert.length },
          });
        },
      })),
    };
  };
}

function completeFormula(variables: Variable[], functions: FormulaFunction[]): CompletionSource {
  return (context) => {
    const opened = context.matchBefore(OPENED);
    if (!opened) return null;
    const isFormula = OPERATOR.test(opened.text);
    const typed = opened.text.slice(2).trimStart().toLowerCase();
    // Functions would be listed first, and "text" would find TEXT ahead of the column.
    if (!isFormula && variables.some(({ label }) => label.toLowerCase().startsWith(typed))) return null;
    const names = isFormula ? variableOptions(variables) : [];
    const isClosed = REST.test(context.state.sliceDoc(context.pos));
    const calls = functionOptions(functions, isClosed ? "" : " }}");
    return completeNames([...names, ...calls], opened.from)(context);
  };
}

/** Shows variables as chips that move and delete as one, and completes them and functions after `{{`. */
export function chips(variables: Variable[], functions: FormulaFunction[]): Extension {
  const found = (view: EditorView): ReturnType<typeof placeholdersIn> =>
    placeholdersIn(view.state.doc.toString(), variables);
  const asChips = (view: EditorView): DecorationSet =>
    Decoration.set(
      found(view).flatMap(({ from, to, variable }) =>
        variable ? Decoration.replace({ widget: new Chip(variable) }).range(from, to) : [],
      ),
    );
  const asFormulas = (view: EditorView): DecorationSet =>
    Decoration.set(found(view).flatMap(({ from, to, variable }) => (variable ? [] : formula.range(from, to))));
  return [
    EditorView.decorations.of(asChips),
    EditorView.decorations.of(asFormulas),
    EditorView.atomicRanges.of(asChips),
    completing(completeFrom(variables), completeFormula(variables, functions)),
  ];
}
