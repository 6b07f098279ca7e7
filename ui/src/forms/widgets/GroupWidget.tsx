import type { ReactNode } from "react";
import { Field, FORM_GRID } from "@/components/Field";
import { Message } from "@/components/Status";
import { isObject, withKey } from "@/lib/json";
import { useProblems } from "@/workflow/analysis";
import { outermost, type Setting, type WidgetProps } from "../settings";

type Props = WidgetProps & { widgetOf: (setting: Setting) => (props: WidgetProps) => ReactNode };

/** Settings that are saved together as one object, which is left out while none is set. */
export function GroupWidget({ node, setting, value, onChange, widgetOf }: Props): ReactNode {
  const values = isObject(value) ? value : {};
  const pathOf = ({ name }: Setting): string => `${setting.name}.${name}`;
  const paths = setting.fields.flatMap((field) => [
    pathOf(field),
    ...field.fields.map(({ name }) => `${pathOf(field)}.${name}`),
  ]);
  const fieldless = useProblems(
    (problem) => problem.node === node.id && outermost(problem.setting) === setting.name,
  ).filter((problem) => !paths.includes(problem.setting ?? ""));
  return (
    <Field label={setting.title} aside={setting.description}>
      <div className={`${FORM_GRID} rounded-md border p-3`}>
        {setting.fields.map((field) => {
          const Widget = widgetOf(field);
          return (
            <Widget
              key={field.name}
              node={node}
              setting={{ ...field, name: pathOf(field) }}
              value={values[field.name]}
              onChange={(inner) => {
                const changed = withKey(values, field.name, inner);
                onChange(Object.keys(changed).length > 0 ? changed : undefined);
              }}
            />
          );
        })}
      </div>
      {fieldless.map(({ message }) => (
        <Message key={message} tone="bad">
          {message}
        </Message>
      ))}
    </Field>
  );
}
