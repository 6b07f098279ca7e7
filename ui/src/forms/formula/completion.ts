import { type Completion, type CompletionSource, snippetCompletion } from "@codemirror/autocomplete";
import type { Function as FormulaFunction, Variable } from "@/api/types";

const QUOTED = /"[^"]*"|'[^']*'/g;
/** Such as `ROU`, `row.pri` or `row["First n`. */
const NAME_SO_FAR = /(?<![\w.\]])[A-Za-z_][\w.]*(\[("[^"]*)?)?$/;

/** How a formula names a column. */
export function columnVariable(name: string): Variable {
  const expression = /^[A-Za-z_]\w*$/.test(name) ? `row.${name}` : `row[${JSON.stringify(name)}]`;
  return { expression, label: name, group: "Columns", description: "" };
}

/** The unfinished name that `code` ends with, or null within a text or a filter, where no name belongs. */
export function nameBeingTyped(code: string): string | null {
  const name = NAME_SO_FAR.exec(code)?.[0] ?? "";
  const before = code.slice(0, code.length - name.length).replace(QUOTED, "");
  return /["']|\|\s*$/.test(before) ? null : name;
}

export function variableOptions(variables: Variable[]): Completion[] {
  return [...new Set(variables.map(({ expression }) => expression))].map((label) => ({ label }));
}

/** `closing` is inserted after the call. */
export function functionOptions(functions: FormulaFunction[], closing = ""): Completion[] {
  return functions.map(({ signature, help, example, result }) => {
    const name = signature.replace(/\(.*/, "");
    const call = signature.endsWith("()") ? `${signature}#{}` : `${name}(#{})`;
    return snippetCompletion(call + closing, {
      label: name,
      detail: signature.slice(name.length),
      info: `${help}\n${example} gives ${result}`,
      // Options in a section come after the others, so a column is never pushed down by a function.
      section: "Functions",
    });
  });
}

function words(name: string): string {
  return ` ${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")}`;
}

/** `start` is where the formula begins in the editor's text. */
export function completeNames(options: Completion[], start = 0): CompletionSource {
  return ({ state, pos, explicit }) => {
    const name = nameBeingTyped(state.sliceDoc(start, pos));
    if (name === null || (name === "" && !explicit)) return null;
    // CodeMirror's own matching is so loose that "rou" would find row.customer ahead of ROUND.
    const typed = words(name);
    const fits = ({ label }: Completion): boolean => words(label).includes(typed);
    return { from: pos - name.length, options: options.filter(fits), filter: false };
  };
}
