import { type EditorView, placeholder } from "@codemirror/view";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { useCommand } from "@/api/queries";
import type { NodeId, Variable } from "@/api/types";
import { Button } from "@/components/Button";
import { Popover } from "@/components/Popover";
import { useNodeOutline } from "@/workflow/analysis";
import { CodeEditor, refuseLineBreaks } from "../CodeEditor";
import { chips, placeholderFor } from "./chips";
import { VariableList } from "./VariableList";

type Options = {
  node: NodeId;
  label: string;
  hint: string;
  oneLine: boolean;
  className: string;
  value: string;
  onChange: (text: string) => void;
};

/** An editor with chips, and the picker that inserts into it, for the caller to lay out. */
export function useTemplateEditor({ node, hint, oneLine, ...props }: Options): {
  editor: ReactNode;
  picker: ReactNode;
} {
  const view = useRef<EditorView>(null);
  const variables = useNodeOutline(node)?.variables;
  const functions = useCommand("functions").data;
  const extension = useMemo(
    () => [chips(variables ?? [], functions ?? []), placeholder(hint), oneLine ? refuseLineBreaks : []],
    [variables, functions, hint, oneLine],
  );
  const insert = (variable: Variable): void => {
    view.current?.dispatch(view.current.state.replaceSelection(placeholderFor(variable)));
    view.current?.focus();
  };
  return {
    editor: <CodeEditor viewRef={view} extension={extension} {...props} />,
    picker: variables && variables.length > 0 && (
      <Popover
        align="end"
        trigger={
          <Button variant="link">
            Insert column
            <ChevronDown />
          </Button>
        }
      >
        {(close) => <VariableList node={node} variables={variables} onPick={insert} onPicked={close} />}
      </Popover>
    ),
  };
}
