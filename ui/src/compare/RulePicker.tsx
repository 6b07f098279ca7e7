import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import type { Node, Rule } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { TextArea, TextInput } from "@/components/inputs";
import { Popover } from "@/components/Popover";
import { Segmented } from "@/components/Segmented";
import { ModelPicker } from "@/settings/ModelPicker";
import { setUp } from "./setup";

export const PICKER = "h-7 max-w-56 min-w-0 rounded-md px-2 hover:bg-hover";

const RULES: Record<Rule["type"], { title: string; blank: Rule }> = {
  equals: { title: "Equals", blank: { type: "equals" } },
  contains: { title: "Contains", blank: { type: "contains", text: "" } },
  regex: { title: "Regex", blank: { type: "regex", pattern: "" } },
  judge: { title: "Model as judge", blank: { type: "judge", rubric: "" } },
};

function describe(rule: Rule): string {
  if (rule.type === "contains") return `contains ${rule.text ? `“${rule.text}”` : "the label"}`;
  if (rule.type === "regex") return `matches ${rule.pattern ? `/${rule.pattern}/` : "the label"}`;
  return rule.type === "judge" ? "meets a rubric" : "equals the label";
}

export function RulePicker({ node }: { node: Node }): ReactNode {
  const rule = node.compare?.rule ?? RULES.equals.blank;
  const trigger = (
    <button type="button" aria-label={`Right if it ${describe(rule)}`} className={`${PICKER} flex items-center gap-1`}>
      <span className="truncate">{describe(rule)}</span>
      <ChevronDown className="text-muted" />
    </button>
  );
  return (
    <Popover trigger={trigger}>
      {() => (
        <div className={`${FORM_GRID} p-4`}>
          <Segmented
            label="Rule"
            choices={Object.values(RULES).map(({ title, blank }) => ({ value: blank.type, label: title }))}
            value={rule.type}
            onChange={(type) => setUp(node.id, { rule: RULES[type].blank })}
          />
          <RuleFields rule={rule} onChange={(changed) => setUp(node.id, { rule: changed }, "rule")} />
        </div>
      )}
    </Popover>
  );
}

function RuleFields({ rule, onChange }: { rule: Rule; onChange: (rule: Rule) => void }): ReactNode {
  switch (rule.type) {
    case "equals":
      return (
        <p className="col-span-full text-muted">
          Letter case and spacing are ignored. For free text, choose another rule.
        </p>
      );
    case "contains":
      return (
        <Field label="Text" hint="Letter case and spacing are ignored.">
          <TextInput
            label="Text"
            placeholder="Each row's label"
            value={rule.text}
            onChange={(text) => onChange({ ...rule, text })}
          />
        </Field>
      );
    case "regex":
      return (
        <Field label="Pattern" hint="It may match anywhere. Start it with (?i) to ignore letter case.">
          <TextInput
            label="Pattern"
            placeholder="Each row's label"
            value={rule.pattern}
            onChange={(pattern) => onChange({ ...rule, pattern })}
          />
        </Field>
      );
    case "judge":
      return (
        <>
          <Field
            label="Rubric"
            hint="The judge sees the row's input and one answer, and only its clear yes passes. Its calls are in the quote."
          >
            <TextArea
              label="Rubric"
              placeholder="It is polite, answers the question, and promises nothing."
              value={rule.rubric}
              onChange={(rubric) => onChange({ ...rule, rubric })}
            />
          </Field>
          <Field label="Judge">
            <ModelPicker
              label="Judge"
              value={rule.modelId ?? null}
              onChange={(id) => onChange({ ...rule, modelId: id ?? undefined })}
            />
          </Field>
        </>
      );
  }
}
