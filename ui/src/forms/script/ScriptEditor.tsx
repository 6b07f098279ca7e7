import { autocompletion, type CompletionSource, closeBrackets } from "@codemirror/autocomplete";
import { javascript, localCompletionSource } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { type ReactNode, useMemo } from "react";
import { useCommand } from "@/api/queries";
import { CodeEditor } from "../CodeEditor";

const gutter = EditorView.theme({
  ".cm-gutters": { background: "none", border: "none", color: "var(--color-muted)" },
});

const language = [javascript(), lineNumbers(), gutter, closeBrackets(), bracketMatching(), indentOnInput()];

function completeFrom(names: string[]): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(/[\w.]+/);
    const options = names.filter((name) => typed && name.startsWith(typed.text.split(".")[0] ?? ""));
    return typed && { from: typed.from, options: options.map((label) => ({ label })) };
  };
}

type Props = { value: string; onChange: (code: string) => void; hint: string; names?: string[] };

/** JavaScript, with completion of `names` and of the library's functions and secrets. */
export function ScriptEditor({ hint, names, ...props }: Props): ReactNode {
  const functions = useCommand("list_functions").data;
  const secrets = useCommand("list_secrets").data;
  const extension = useMemo(() => {
    const known = [
      ...(names ?? []),
      ...(functions ?? []).map(({ name }) => `functions.${name}`),
      ...(secrets ?? []).map(({ name }) => `secrets.${name}`),
    ];
    const override = [completeFrom(known), localCompletionSource];
    return [language, placeholder(hint), autocompletion({ override, icons: false })];
  }, [hint, names, functions, secrets]);
  return <CodeEditor label="Code" className="control min-h-44 font-mono text-xs" extension={extension} {...props} />;
}
