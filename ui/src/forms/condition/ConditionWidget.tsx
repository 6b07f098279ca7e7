import { type ReactNode, useState } from "react";
import { TextInput } from "@/components/inputs";
import { type Choice, Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { asText } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { useNodeOutline } from "@/workflow/analysis";
import { useInputColumns } from "@/workflow/ports";
import { FormulaEditor } from "../formula/FormulaEditor";
import { ItemList } from "../lists/ItemList";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { namesColumn } from "../template/chips";
import { ViewSwitch } from "../ViewSwitch";
import {
  type Clause,
  type Condition,
  TESTS,
  type Test,
  type TypeOf,
  takesValue,
  toCondition,
  toFormula,
} from "./clauses";

const BLANK: Clause = { subject: "", test: "is", value: "" };
const TEST_CHOICES = Object.keys(TESTS).map((test) => ({ value: test as Test, label: test }));
const JOINS: Choice<Condition["join"]>[] = [
  { value: "and", label: "All of these" },
  { value: "or", label: "Any of these" },
];

export function ConditionWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const columns = useInputColumns(node.id);
  const subjects = (useNodeOutline(node.id)?.variables ?? [])
    .filter(namesColumn)
    .map(({ expression, label }) => ({ value: expression, label }));
  const typeOf: TypeOf = (subject) =>
    columns.find(({ name }) => name === subjects.find((choice) => choice.value === subject)?.label)?.type;
  const [condition, setCondition] = useDraft(
    value,
    onChange,
    (formula) => toCondition(asText(formula), typeOf),
    (draft) => (draft && toFormula(draft, typeOf)) || undefined,
  );
  const [wantsForm, setWantsForm] = useState(true);
  const showsForm = wantsForm && condition !== null;
  const views = (
    <ViewSwitch
      titles={["Form", "Formula"]}
      showsForm={showsForm}
      formFits={condition !== null}
      onChange={setWantsForm}
    />
  );

  if (!showsForm) {
    const type = (text: string): void => {
      // The form must not take over while a formula that it could read is being typed.
      setWantsForm(false);
      onChange(text || undefined);
    };
    return (
      <SettingField of={props} aside={views}>
        <FormulaEditor
          node={node.id}
          label={setting.title}
          hint="Such as row.total > 100"
          className="control min-h-14"
          value={asText(value)}
          onChange={type}
        />
      </SettingField>
    );
  }
  return (
    <SettingField of={props} aside={views} hint={null}>
      {condition.clauses.length > 1 && (
        <Segmented
          label="Which tests must hold"
          choices={JOINS}
          value={condition.join}
          onChange={(join) => setCondition({ ...condition, join })}
        />
      )}
      <ItemList
        noun="test"
        primed
        items={condition.clauses}
        blank={BLANK}
        onChange={(clauses) => setCondition({ ...condition, clauses })}
      >
        {(clause, setClause, label) => (
          <div className="grid grid-cols-3 divide-x">
            <Select
              label={`Column of ${label}`}
              placeholder={clause.subject || "Column"}
              className="control-cell"
              choices={subjects}
              value={clause.subject}
              onChange={(subject) => setClause({ ...clause, subject })}
            />
            <Select
              label={`Comparison of ${label}`}
              className="control-cell"
              choices={TEST_CHOICES}
              value={clause.test}
              onChange={(test) => setClause({ ...clause, test })}
            />
            {takesValue(clause.test) && (
              <TextInput
                label={`Value of ${label}`}
                placeholder="Value"
                className="control-cell"
                value={clause.value}
                onChange={(text) => setClause({ ...clause, value: text })}
              />
            )}
          </div>
        )}
      </ItemList>
    </SettingField>
  );
}
