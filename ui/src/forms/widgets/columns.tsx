import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { Select } from "@/components/Select";
import { classes } from "@/lib/classes";
import { asText } from "@/lib/json";
import { kindOf } from "@/workflow/document";
import { useInputColumns } from "@/workflow/ports";
import { entriesOf } from "../named";
import { SettingField } from "../SettingField";
import { settingsOf, type WidgetProps } from "../settings";

/** The columns that a node's settings can name: those that come in by a port, and those of its own formulas. */
export function useColumnNames(node: Node, port?: string): string[] {
  const calculated = settingsOf(kindOf(node))
    .filter(({ widget }) => widget === "formulas")
    .flatMap(({ name }) => entriesOf(node.config[name]))
    .map(([name]) => name);
  return [...new Set([...useInputColumns(node.id, port).map(({ name }) => name), ...calculated])];
}

type Props = {
  node: Node;
  port?: string;
  label: string;
  placeholder?: string;
  /** What to call the choice of no column, where that is one. */
  none?: string;
  className: string;
  value: string;
  onChange: (column: string | undefined) => void;
};

export function ColumnSelect({
  node,
  port,
  placeholder = "Column",
  none,
  className,
  value,
  ...props
}: Props): ReactNode {
  const columns = useColumnNames(node, port).map((name) => ({ value: name, label: name }));
  const offersNone = columns.length === 0 || (none !== undefined && value !== "");
  const noColumn = { value: undefined, label: columns.length === 0 ? "No columns come in yet" : (none ?? "") };
  return (
    <Select<string | undefined>
      {...props}
      // A chosen column that has gone stays in sight, beside the problem that names it.
      placeholder={value || placeholder}
      className={classes(className, value === "" && "text-muted")}
      choices={offersNone ? [noColumn, ...columns] : columns}
      value={value}
    />
  );
}

export function InputColumnWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const none = setting.required ? undefined : "Automatic";
  return (
    <SettingField of={props}>
      <ColumnSelect
        node={node}
        port={setting.port}
        label={setting.title}
        placeholder={none ?? "Choose a column"}
        none={none}
        className="control"
        value={asText(value)}
        onChange={onChange}
      />
    </SettingField>
  );
}
