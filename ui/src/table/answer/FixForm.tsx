import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { AnswerField } from "@/api/types";
import { Button } from "@/components/Button";
import { Form } from "@/components/Form";
import { Checkbox, TextArea } from "@/components/inputs";
import { SearchList } from "@/components/SearchList";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { messageOf } from "@/lib/errors";
import { clamp } from "@/lib/numbers";
import { chordOf } from "@/lib/shortcuts";
import { type Judged, judge } from "./judge";

const LINE_CHARS = 50;

type Texts = Record<string, string>;
type Props = Judged & { onDone: () => void; onSaved?: () => void };

/** Takes a person's own answer. The engine says whether it fits the node's columns. */
export function FixForm({ onDone, onSaved = onDone, ...answer }: Props): ReactNode {
  const { fields, lapse } = answer.review;
  const container = useRef<HTMLFieldSetElement>(null);
  const [typed, setTyped] = useState<Texts>({});
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => container.current?.querySelector<HTMLElement>("input, textarea, button")?.focus(), []);

  const textOf = ({ field, fixed, byModel }: AnswerField): string =>
    typed[field] ?? (lapse ? null : fixed) ?? byModel ?? "";
  const save = (texts: Texts): Promise<void> =>
    judge(answer, { type: "fix", texts }).then(onSaved, (error) => setProblem(messageOf(error)));
  const submit = (): void => {
    // What is left as it was stays the model's to answer, unless it has given no answer.
    const isAnswered = fields.some(({ byModel }) => byModel !== null);
    save(isAnswered ? typed : Object.fromEntries(fields.map((field) => [field.field, textOf(field)])));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = event.defaultPrevented ? undefined : { Escape: onDone, "Mod+Enter": submit }[chordOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  };

  const refusal = problem && (
    <div className="w-full">
      <Message tone="bad">{problem}</Message>
    </div>
  );
  const [only] = fields;
  const isOneChoice = only && fields.length === 1 && only.choices.length > 0 && !only.isList;
  return (
    <fieldset
      ref={container}
      aria-label="Fix the answer"
      className="col-span-full flex min-w-0 flex-col gap-2"
      onKeyDown={onKeyDown}
    >
      {isOneChoice && refusal}
      {isOneChoice ? (
        <div className="flex flex-col rounded-md border border-edge">
          <SearchList
            label={`Choose the right ${only.column}`}
            items={only.choices.map((choice) => ({
              key: choice,
              label: choice,
              note: choice === only.byModel ? "the model's answer" : undefined,
              pick: () => save({ [only.field]: choice }),
            }))}
            onPicked={() => setProblem(null)}
          />
        </div>
      ) : (
        <Form className="grid-cols-[fit-content(35%)_1fr]! gap-y-2!" onSubmit={submit}>
          {fields.map((field) => (
            <Fragment key={field.field}>
              <span className="truncate pt-1.5 text-muted" title={field.column}>
                {field.column}
              </span>
              <div className="min-w-0">
                <FieldInput
                  field={field}
                  text={textOf(field)}
                  onChange={(text) => setTyped({ ...typed, [field.field]: text })}
                  onEnter={submit}
                />
              </div>
            </Fragment>
          ))}
          <div className="sticky -bottom-3 col-span-full -mb-3 flex flex-wrap items-center gap-2 bg-surface pt-1 pb-3">
            {refusal}
            <Button type="submit" variant="primary">
              Save the fix
            </Button>
            <Button onClick={onDone}>Cancel</Button>
          </div>
        </Form>
      )}
    </fieldset>
  );
}

type InputProps = { field: AnswerField; text: string; onChange: (text: string) => void; onEnter: () => void };

function FieldInput({ field: { column, choices, isList }, text, onChange, onEnter }: InputProps): ReactNode {
  const lines = text.split("\n");
  if (choices.length === 0) {
    const rows = clamp(Math.max(lines.length, Math.ceil(text.length / LINE_CHARS)), 1, 6);
    // As in a spreadsheet's cell, unless it is one that has lines.
    const onKeyDown = (event: KeyboardEvent): void => {
      if (chordOf(event) !== "Enter" || isList || lines.length > 1) return;
      event.preventDefault();
      onEnter();
    };
    const hint = isList ? "One on each line" : undefined;
    return (
      <TextArea
        label={column}
        placeholder={hint}
        title={hint}
        rows={rows}
        className="control block py-1.25"
        value={text}
        onChange={onChange}
        onKeyDown={onKeyDown}
      />
    );
  }
  if (!isList) {
    const options = [...choices.map((value) => ({ value, label: value })), { value: "", label: "(empty)" }];
    return <Select label={column} choices={options} value={text} onChange={onChange} />;
  }
  const others = (choice: string): string[] => lines.filter((line) => line && line !== choice);
  return choices.map((choice) => (
    <Checkbox
      key={choice}
      label={choice}
      value={lines.includes(choice)}
      onChange={(on) => onChange([...others(choice), ...(on ? [choice] : [])].join("\n"))}
    />
  ));
}
