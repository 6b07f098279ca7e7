import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { edit, kindOf } from "@/workflow/document";
import { configure } from "@/workflow/nodes";
import { OutputSchemaWidget } from "./output-schema/OutputSchemaWidget";
import { RowsWidget } from "./rows/RowsWidget";
import { type Setting, settingsOf, type WidgetProps } from "./settings";
import { TemplateWidget } from "./template/TemplateWidget";
import { AgentWidget } from "./widgets/AgentWidget";
import { BooleanWidget, ChoiceWidget, ColumnWidget, NumberWidget, TextAreaWidget, TextWidget } from "./widgets/basic";
import { FileWidget } from "./widgets/FileWidget";
import { ModelsWidget, ModelWidget } from "./widgets/models";
import { RunOnWidget } from "./widgets/RunOnWidget";

const WIDGETS: Record<string, (props: WidgetProps) => ReactNode> = {
  integer: NumberWidget,
  number: NumberWidget,
  boolean: BooleanWidget,
  choice: ChoiceWidget,
  textarea: TextAreaWidget,
  column: ColumnWidget,
  openFile: FileWidget,
  saveFile: FileWidget,
  agent: AgentWidget,
  model: ModelWidget,
  models: ModelsWidget,
  runOn: RunOnWidget,
  template: TemplateWidget,
  outputSchema: OutputSchemaWidget,
  rows: RowsWidget,
};

/** The fields of one tab, drawn from the kind's schema into a `FORM_GRID`. */
export function SchemaForm({ node, tab }: { node: Node; tab: Setting["tab"] }): ReactNode {
  return settingsOf(kindOf(node))
    .filter((setting) => setting.tab === tab)
    .map((setting) => {
      const Widget = WIDGETS[setting.widget] ?? TextWidget;
      return (
        <div key={setting.name} data-setting={setting.name} className="contents">
          <Widget
            node={node}
            setting={setting}
            value={node.config[setting.name]}
            onChange={(value) =>
              edit((workflow) => configure(workflow, node.id, setting.name, value), `${node.id}.${setting.name}`)
            }
          />
        </div>
      );
    });
}
