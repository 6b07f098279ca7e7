import type { ReactNode } from "react";
import { CapabilitiesWidget } from "@/agents/CapabilitiesWidget";
import { GrantsWidget } from "@/agents/GrantsWidget";
import type { JsonValue, Node } from "@/api/types";
import { CascadeWidget } from "@/economy/CascadeWidget";
import { KnowledgeWidget } from "@/knowledge/KnowledgeWidget";
import { useProblems } from "@/workflow/analysis";
import { edit, kindOf } from "@/workflow/document";
import { configure } from "@/workflow/nodes";
import { CategoriesWidget } from "./categories/CategoriesWidget";
import { ConditionWidget } from "./condition/ConditionWidget";
import { FormulasWidget, NamedRecordsWidget, RenamesWidget, TemplatesWidget } from "./lists/entries";
import { ColumnsWidget, ListWidget, RecordsWidget } from "./lists/widgets";
import { OutputSchemaWidget } from "./output-schema/OutputSchemaWidget";
import { RowsWidget } from "./rows/RowsWidget";
import { ScriptWidget } from "./script/ScriptWidget";
import { applies, type Setting, settingsOf, type WidgetProps } from "./settings";
import { AsSent } from "./template/AsSent";
import { TemplateWidget } from "./template/TemplateWidget";
import { AgentWidget } from "./widgets/AgentWidget";
import {
  BooleanWidget,
  BranchWidget,
  ChoiceWidget,
  ColumnWidget,
  NumberWidget,
  TextAreaWidget,
  TextWidget,
} from "./widgets/basic";
import { InputColumnWidget } from "./widgets/columns";
import { FileWidget } from "./widgets/FileWidget";
import { ColumnTypesWidget, SheetWidget } from "./widgets/files";
import { GroupWidget } from "./widgets/GroupWidget";
import { ModelsWidget, ModelWidget } from "./widgets/models";
import { RunOnWidget } from "./widgets/RunOnWidget";
import { LookupWidget, RecordNamesWidget, RecordTableWidget, RecordTestsWidget } from "./widgets/records";
import { SqlWidget } from "./widgets/SqlWidget";
import { OfferedWidget, WeekdaysWidget } from "./widgets/triggers";
import { WorkflowWidget } from "./widgets/WorkflowWidget";

const WIDGETS: Record<string, (props: WidgetProps) => ReactNode> = {
  integer: NumberWidget,
  number: NumberWidget,
  boolean: BooleanWidget,
  choice: ChoiceWidget,
  textarea: TextAreaWidget,
  column: ColumnWidget,
  branch: BranchWidget,
  openFile: FileWidget,
  openFolder: FileWidget,
  saveFile: FileWidget,
  sheet: SheetWidget,
  columnTypes: ColumnTypesWidget,
  agent: AgentWidget,
  model: ModelWidget,
  models: ModelsWidget,
  runOn: RunOnWidget,
  template: TemplateWidget,
  outputSchema: OutputSchemaWidget,
  rows: RowsWidget,
  javascript: ScriptWidget,
  categories: CategoriesWidget,
  line: TemplateWidget,
  templates: TemplatesWidget,
  condition: ConditionWidget,
  list: ListWidget,
  records: RecordsWidget,
  inputs: RecordsWidget,
  columns: ColumnsWidget,
  orderedColumns: ColumnsWidget,
  workflow: WorkflowWidget,
  knowledge: KnowledgeWidget,
  publisher: WorkflowWidget,
  offered: OfferedWidget,
  weekdays: WeekdaysWidget,
  inputColumn: InputColumnWidget,
  formulas: FormulasWidget,
  renames: RenamesWidget,
  namedRecords: NamedRecordsWidget,
  recordTable: RecordTableWidget,
  recordStatuses: RecordNamesWidget,
  recordTags: RecordNamesWidget,
  recordFields: RecordNamesWidget,
  recordTests: RecordTestsWidget,
  recordLookup: LookupWidget,
  sql: SqlWidget,
  cascade: CascadeWidget,
  grants: GrantsWidget,
  capabilities: (props) => <CapabilitiesWidget {...props} Form={SchemaForm} />,
  group: (props) => <GroupWidget {...props} widgetOf={widgetOf} />,
};

function widgetOf(setting: Setting): (props: WidgetProps) => ReactNode {
  return WIDGETS[setting.widget] ?? TextWidget;
}

type Props = {
  node: Node;
  tab: Setting["tab"];
  /** The names of settings to leave out. */
  without?: string[];
  /** Takes each change, for settings that are not the node's own. */
  onChange?: (setting: string, value: JsonValue | undefined) => void;
};

/** The fields of one tab, drawn from the kind's schema into a `FORM_GRID`. */
export function SchemaForm({ node, tab, without, onChange }: Props): ReactNode {
  const kind = kindOf(node);
  // A setting with a problem stays in sight even where it does not apply, or the problem could not be mended.
  const faulty = useProblems((problem) => problem.node === node.id).map(({ setting }) => setting);
  const settings = settingsOf(kind).filter(
    (setting, _, all) =>
      setting.tab === tab &&
      !without?.includes(setting.name) &&
      (applies(setting, all, node.config) || faulty.includes(setting.name)),
  );
  if (settings.length === 0 && tab === "setup")
    return <p className="col-span-full text-muted">{kind?.description} There is nothing to set.</p>;
  const lastTemplate =
    kind?.category === "ai" && tab === "setup" && !onChange && settings.findLast(({ widget }) => widget === "template");
  return settings.map((setting) => {
    const Widget = widgetOf(setting);
    return (
      <div key={setting.name} data-setting={setting.name} className="contents">
        <Widget
          node={node}
          setting={setting}
          value={node.config[setting.name]}
          onChange={(value) =>
            onChange
              ? onChange(setting.name, value)
              : edit((workflow) => configure(workflow, node.id, setting.name, value), `${node.id}.${setting.name}`)
          }
        />
        {setting === lastTemplate && <AsSent node={node.id} />}
      </div>
    );
  });
}
