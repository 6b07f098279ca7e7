import type { ReactNode } from "react";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { useProblems } from "@/workflow/analysis";
import type { WidgetProps } from "./settings";

type Props = {
  of: WidgetProps;
  aside?: ReactNode;
  /** Replaces the schema's description; null leaves it out. */
  hint?: ReactNode;
  children: ReactNode;
};

/** A setting's title, control and problems. */
export function SettingField({
  of: { node, setting, value },
  aside,
  hint = setting.description,
  children,
}: Props): ReactNode {
  const problems = useProblems((problem) => problem.node === node.id && problem.setting === setting.name);
  return (
    <Field label={setting.title} half={setting.half} aside={aside} hint={problems.length === 0 && hint}>
      {children}
      {problems.map(({ message }) => (
        // A setting not yet filled in is a thing to do, not a mistake.
        <Message key={message} tone={value === undefined ? "warn" : "bad"}>
          {message}
        </Message>
      ))}
    </Field>
  );
}
