import type { ReactNode } from "react";
import type { Problem } from "@/api/types";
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

function useOwnProblems({ node, setting }: WidgetProps): Problem[] {
  return useProblems((problem) => problem.node === node.id && problem.setting === setting.name);
}

/** Whether the node cannot do without a setting that is not filled in yet. */
export function useIsAwaited(of: WidgetProps): boolean {
  return useOwnProblems(of).length > 0 && of.value === undefined;
}

/** A setting's title, control and problems. */
export function SettingField({ of, aside, hint = of.setting.description, children }: Props): ReactNode {
  const problems = useOwnProblems(of);
  // A setting not yet filled in is a thing to do, not a mistake, and its hint says how.
  const isToDo = of.value === undefined;
  return (
    <Field
      label={of.setting.title}
      half={of.setting.half}
      aside={aside}
      hint={(isToDo || problems.length === 0) && hint}
    >
      {children}
      {problems.map(({ message }) => (
        <Message key={message} tone={isToDo ? "warn" : "bad"}>
          {message}
        </Message>
      ))}
    </Field>
  );
}
