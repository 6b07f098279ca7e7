import { javascriptLanguage } from "@codemirror/lang-javascript";
import { placeholder } from "@codemirror/view";
import { type ReactNode, useMemo } from "react";
import { useCommand } from "@/api/queries";
import type { NodeId } from "@/api/types";
import { classes } from "@/lib/classes";
import { useNodeOutline } from "@/workflow/analysis";
import { CodeEditor, completing, refuseLineBreaks } from "../CodeEditor";
import { columnVariable, completeNames, functionOptions, variableOptions } from "./completion";

type Props = {
  node: NodeId;
  label: string;
  hint: string;
  /** Columns that the formula can use besides those that come in. */
  ownColumns?: string[];
  oneLine?: boolean;
  className: string;
  value: string;
  onChange: (formula: string) => void;
};

/** An expression without braces, with completion of columns and functions. */
export function FormulaEditor({ node, hint, ownColumns = [], oneLine, className, ...props }: Props): ReactNode {
  const variables = useNodeOutline(node)?.variables;
  const functions = useCommand("functions").data;
  // As one text, since a new list at each keystroke would close the completions.
  const own = ownColumns.join("\n");
  const extension = useMemo(() => {
    const names = [...own.split("\n").filter(Boolean).map(columnVariable), ...(variables ?? [])];
    const options = [...variableOptions(names), ...functionOptions(functions ?? [])];
    // JavaScript writes texts and numbers as formulas do, which is all that is coloured.
    return [javascriptLanguage, completing(completeNames(options)), placeholder(hint), oneLine ? refuseLineBreaks : []];
  }, [variables, functions, own, hint, oneLine]);
  return <CodeEditor extension={extension} className={classes("py-0.5 font-mono text-xs", className)} {...props} />;
}
