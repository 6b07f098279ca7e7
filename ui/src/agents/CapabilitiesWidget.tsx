import { ChevronDown, ChevronRight, Plus, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { JsonValue, KindInfo, Node } from "@/api/types";
import { Button, IconButton } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { Menu } from "@/components/Menu";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { RecordList } from "@/forms/lists/RecordList";
import { unlessEmpty } from "@/forms/lists/widgets";
import type { SchemaForm } from "@/forms/SchemaForm";
import { SettingField } from "@/forms/SettingField";
import { settingsOf, type WidgetProps } from "@/forms/settings";
import { asList, asText, isObject, type JsonObject, withKey } from "@/lib/json";
import { slug, unique } from "@/lib/names";
import { OtherProblems, useProblems } from "@/workflow/analysis";
import { kindOf, useKinds, useWorkflow } from "@/workflow/document";
import { KindIcon } from "@/workflow/KindIcon";
import { sourcesOf } from "@/workflow/wires";

const MOST_CAPABILITIES = 8;

/** `Form` draws the settings of the node that a capability is. */
type Props = WidgetProps & { Form: typeof SchemaForm };

export function CapabilitiesWidget(props: Props): ReactNode {
  const { setting, value, onChange } = props;
  const capabilities = asList(value).filter(isObject);
  const [opened, setOpened] = useState<number | null>(null);
  const add = ({ kind, title }: KindInfo): void => {
    const key = unique(
      slug(title, "look"),
      capabilities.map((other) => asText(other.key)),
    );
    setOpened(capabilities.length);
    onChange([...capabilities, { key, kind, config: {} }]);
  };
  const offers = useKinds()
    .filter(({ kind }) => setting.kinds.includes(kind))
    .map((kind) => ({ label: kind.title, pick: () => add(kind) }));
  return (
    <SettingField of={props}>
      <div className="divide-y divide-edge rounded-md border border-edge">
        {capabilities.map((capability, index) => (
          <Capability
            // biome-ignore lint/suspicious/noArrayIndexKey: its key changes as it is typed.
            key={index}
            of={props}
            capability={capability}
            isOpen={opened === index}
            onOpen={(isOpen) => setOpened(isOpen ? index : null)}
            onChange={(changed) =>
              onChange(unlessEmpty(capabilities.toSpliced(index, 1, ...(changed ? [changed] : []))))
            }
          />
        ))}
        {capabilities.length < MOST_CAPABILITIES && (
          <Menu label="Nodes that only read or compute" groups={[offers]}>
            <Button variant="link" className="control-cell">
              <Plus />
              Add capability
            </Button>
          </Menu>
        )}
      </div>
    </SettingField>
  );
}

type CapabilityProps = {
  of: Props;
  capability: JsonObject;
  isOpen: boolean;
  onOpen: (isOpen: boolean) => void;
  /** Null removes it. */
  onChange: (capability: JsonObject | null) => void;
};

function Capability({ of: { node, setting, Form }, capability, isOpen, onOpen, onChange }: CapabilityProps): ReactNode {
  const key = asText(capability.key);
  const config = isObject(capability.config) ? capability.config : {};
  const inner: Node = { id: `${node.id}/${key}`, kind: asText(capability.kind), config };
  const kind = kindOf(inner);
  const path = `${setting.name}.${key}`;
  const problems = useProblems(
    (problem) => problem.node === node.id && `${problem.setting}.`.startsWith(`${path}.`),
  ).map((problem) => ({ ...problem, node: inner.id, setting: problem.setting?.slice(path.length + 1) ?? null }));
  const tabOf = (name: string | null): string | undefined => settingsOf(kind).find((own) => own.name === name)?.tab;
  const lookups = sourcesOf(useWorkflow(), { node: node.id, port: "lookups" });
  const set = (name: string) => (value: JsonValue | undefined) =>
    onChange(withKey(capability, name, value || undefined));
  const configure = (name: string, value: JsonValue | undefined): void => set("config")(withKey(config, name, value));
  const Chevron = isOpen ? ChevronDown : ChevronRight;

  return (
    <div>
      <div className="flex items-center">
        <button
          type="button"
          aria-expanded={isOpen}
          aria-label={`Capability ${key}`}
          className="flex h-11 min-w-0 flex-1 items-center gap-2 pl-2 text-left -outline-offset-2"
          onClick={() => onOpen(!isOpen)}
        >
          <Chevron className="text-muted" />
          <KindIcon kind={kind} />
          <span className="font-medium">{key}</span>
          <span className="truncate text-muted">{asText(capability.description) || kind?.title}</span>
          {problems.length > 0 && (
            <TriangleAlert role="img" aria-hidden={false} aria-label="Needs setup" className="ml-auto text-warn" />
          )}
        </button>
        <IconButton icon={X} label={`Remove ${key}`} onClick={() => onChange(null)} />
      </div>
      {isOpen && (
        <div className={`${FORM_GRID} border-t p-3`}>
          {problems
            .filter((problem) => !tabOf(problem.setting))
            .map(({ message }) => (
              <Message key={message} tone="warn">
                {message}
              </Message>
            ))}
          <Field label="Key" half>
            <TextInput label="Key" value={key} onChange={set("key")} />
          </Field>
          {kind && kind.inputs.length > 0 && (
            <Field label="Works on" half>
              <Select<JsonValue | undefined>
                label="Works on"
                choices={[
                  { value: undefined, label: "This row" },
                  { value: "arguments", label: "Its arguments" },
                  ...lookups.map((source) => ({ value: source.node, label: source.node })),
                ]}
                value={capability.table}
                onChange={set("table")}
              />
            </Field>
          )}
          <Field label="What it tells">
            <TextInput
              label="What it tells"
              placeholder="So that the planner knows when to call it"
              value={asText(capability.description)}
              onChange={set("description")}
            />
          </Field>
          <Field label="Arguments" hint="All that the planner supplies. Use one below as ctx.brain.arguments.name.">
            <RecordList
              noun="argument"
              fields={setting.fields.find(({ name }) => name === "arguments")?.fields ?? []}
              records={asList(capability.arguments).filter(isObject)}
              onChange={(records) => set("arguments")(unlessEmpty(records))}
            />
          </Field>
          <OtherProblems value={problems}>
            <Form node={inner} tab="setup" onChange={configure} />
            {settingsOf(kind).some(({ tab }) => tab === "settings") && (
              <details
                className="col-span-full"
                open={problems.some((problem) => tabOf(problem.setting) === "settings") || undefined}
              >
                <summary className="cursor-default text-muted">More settings</summary>
                <div className={`${FORM_GRID} pt-3`}>
                  <Form node={inner} tab="settings" onChange={configure} />
                </div>
              </details>
            )}
          </OtherProblems>
        </div>
      )}
    </div>
  );
}
