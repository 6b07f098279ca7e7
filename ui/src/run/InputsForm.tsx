import type { ReactNode } from "react";
import type { JsonValue, Node, Workflow } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { Segmented } from "@/components/Segmented";
import { settingsOf } from "@/forms/settings";
import { asList, asText, isObject, type JsonObject, withKey } from "@/lib/json";
import { edit, kindOf, useWorkflow } from "@/workflow/document";
import { configure } from "@/workflow/nodes";

const YES_OR_NO = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];
const EXAMPLES: Record<string, string> = { number: "A number", date: "A date, such as 2026-07-02" };

type Question = { node: Node; setting: string; index: number; input: JsonObject };

/** What a workflow asks for before a run. */
export function questionsOf({ nodes }: Workflow): Question[] {
  return nodes.flatMap((node) =>
    settingsOf(kindOf(node))
      .filter(({ widget }) => widget === "inputs")
      .flatMap(({ name }) =>
        asList(node.config[name]).flatMap((input, index) =>
          isObject(input) && input.name ? [{ node, setting: name, index, input }] : [],
        ),
      ),
  );
}

/** The answers are settings like any other, so the price beneath them follows as they are typed. */
export function InputsForm(): ReactNode {
  const questions = questionsOf(useWorkflow());
  if (questions.length === 0) return null;
  return (
    <div className={`${FORM_GRID} overflow-y-auto border-b p-3`}>
      {questions.map(({ node, setting, index, input }) => {
        const [key, name] = [`${node.id}.${setting}.${index}`, asText(input.name)];
        const answer = (value: JsonValue | undefined): void =>
          edit(
            (workflow) =>
              configure(
                workflow,
                node.id,
                setting,
                asList(node.config[setting]).with(index, withKey(input, "value", value)),
              ),
            key,
          );
        return (
          <Field key={key} label={name} aside={input.required !== true && "optional"}>
            {input.type === "boolean" ? (
              <Segmented<JsonValue | undefined>
                label={name}
                choices={YES_OR_NO}
                value={input.value}
                onChange={answer}
              />
            ) : (
              <TextInput
                label={name}
                placeholder={EXAMPLES[asText(input.type)]}
                value={asText(input.value)}
                onChange={(text) => answer(text || undefined)}
              />
            )}
          </Field>
        );
      })}
    </div>
  );
}
