import { type EditorView, placeholder } from "@codemirror/view";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import type { Variable } from "@/api/types";
import { Button } from "@/components/Button";
import { Popover } from "@/components/Popover";
import { asText } from "@/lib/json";
import { useNodeOutline } from "@/workflow/analysis";
import { CodeEditor } from "../CodeEditor";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { AsSent } from "./AsSent";
import { chips, placeholderFor } from "./chips";
import { VariableList } from "./VariableList";

const hint = placeholder("Say what to do with each row. Type {{ to insert a column.");

export function TemplateWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const view = useRef<EditorView>(null);
  const variables = useNodeOutline(node.id)?.variables;
  const extension = useMemo(() => [chips(variables ?? []), hint], [variables]);

  const insert = (variable: Variable): void => {
    view.current?.dispatch(view.current.state.replaceSelection(placeholderFor(variable)));
    view.current?.focus();
  };
  const picker = variables && variables.length > 0 && (
    <Popover
      align="end"
      trigger={
        <Button variant="link">
          Insert column
          <ChevronDown />
        </Button>
      }
    >
      {(close) => <VariableList node={node.id} variables={variables} onPick={insert} onPicked={close} />}
    </Popover>
  );

  return (
    <>
      <SettingField of={props} hint={null} aside={picker}>
        <CodeEditor
          label={setting.title}
          className="min-h-30"
          viewRef={view}
          extension={extension}
          value={asText(value)}
          onChange={(text) => onChange(text || undefined)}
        />
      </SettingField>
      <AsSent node={node.id} />
    </>
  );
}
