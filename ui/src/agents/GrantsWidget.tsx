import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { JsonValue } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { outermost, type WidgetProps } from "@/forms/settings";
import { useLiveTables } from "@/forms/widgets/records";
import { asList, asText, isObject, withKey } from "@/lib/json";
import { useProblems } from "@/workflow/analysis";
import { useWorkflowId } from "@/workflow/document";
import { type Form, Grant, Hours, Ticks, Typed } from "./Grant";
import { RecordActions } from "./RecordActions";

/** All that an agent may reach, ticked one by one. Unticking a grant takes away all that goes with it. */
export function GrantsWidget({ node, setting, value, onChange }: WidgetProps): ReactNode {
  const grants = isObject(value) ? value : {};
  const problems = useProblems((problem) => problem.node === node.id && outermost(problem.setting) === setting.name);
  const pathOf = (name: string): string => `${setting.name}.${name}`;
  const form: Form = {
    grants,
    fieldOf: (name) => setting.fields.find((field) => field.name === name),
    problemsOf: (name) => problems.filter((problem) => problem.setting === pathOf(name)),
    set: (changes) => {
      const isNothing = (given: JsonValue | undefined): boolean =>
        given === false || (Array.isArray(given) && given.length === 0);
      const changed = Object.entries(changes).reduce(
        (all, [name, given]) => withKey(all, name, isNothing(given) ? undefined : given),
        grants,
      );
      onChange(Object.keys(changed).length > 0 ? changed : undefined);
    },
  };
  const own = useWorkflowId();
  const tables = useLiveTables();
  const bases = useCommand("list_knowledge").data;
  const workflows = useCommand("list_workflows").data?.filter(({ id }) => id !== own);
  const secrets = useCommand("list_secrets").data?.map(({ name, hosts }) => ({ name, note: hosts.join(", ") }));
  const functions = useCommand("list_functions").data;
  const tools = useCommand("list_mcp_connections").data?.flatMap((connection) =>
    connection.tools.map(({ name, description, isSafe, claimsReadOnly }) => ({
      name: `${connection.name}/${name}`,
      note: isSafe ? "marked safe" : claimsReadOnly ? "says it only reads" : "",
      hint: description,
    })),
  );
  const strays = problems.filter(({ setting: path }) => !setting.fields.some(({ name }) => pathOf(name) === path));

  return (
    <Field label={setting.title} hint={setting.description}>
      <Withheld form={form} />
      <div className="divide-y rounded-md border border-edge">
        <Group title="Read">
          <Grant form={form} name="readRecords">
            <Ticks form={form} name="readRecords" options={tables} none="Make a table of records under Data." />
          </Grant>
          <Grant form={form} name="knowledge">
            <Ticks form={form} name="knowledge" options={bases} none="Make a knowledge base under Data." />
          </Grant>
          <Grant form={form} name="library" />
          <Grant form={form} name="pages">
            <Typed form={form} name="pages" noun="a host" />
          </Grant>
          <Grant form={form} name="webSearch" />
        </Group>
        <Group title="Change">
          <Grant form={form} name="actions">
            <div className="[&_ul]:max-h-none">
              <RecordActions node={node} form={form} tables={tables} />
            </div>
          </Grant>
          <Grant form={form} name="variables">
            <Typed form={form} name="variables" noun="a name" />
          </Grant>
        </Group>
        <Group title="Call on">
          <Grant form={form} name="askPerson" parts={["askHours"]}>
            <Hours form={form} name="askHours" of="a person" />
          </Grant>
          <Grant form={form} name="workflows" parts={["workflowHours"]}>
            <Ticks form={form} name="workflows" options={workflows} none="The library has no other workflow." />
            <Hours form={form} name="workflowHours" of="a workflow" />
          </Grant>
          <Grant form={form} name="javascript" parts={["hosts", "secrets", "secretsWithheld", "functions"]}>
            <Typed form={form} name="hosts" noun="a host" titled />
            <Ticks form={form} name="secrets" options={secrets} none="Add secrets in Settings." titled />
            <Ticks form={form} name="functions" options={functions} none="Save functions in Settings." titled />
          </Grant>
          <Grant form={form} name="mcp">
            <Ticks form={form} name="mcp" options={tools} none="Connect an MCP server in Settings." />
          </Grant>
        </Group>
      </div>
      {strays.map(({ message }) => (
        <Message key={message} tone="bad">
          {message}
        </Message>
      ))}
    </Field>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5 px-3 py-2">
      <p className="text-xs font-medium text-muted">{title}</p>
      {children}
    </section>
  );
}

function Withheld({ form: { grants, set } }: { form: Form }): ReactNode {
  const secrets = asList(grants.secrets).map(asText);
  if (grants.secretsWithheld !== true || secrets.length === 0) return null;
  return (
    <div className="flex flex-col items-start gap-2 rounded-md border border-warn-edge bg-warn-soft p-3">
      <Message tone="warn">
        The assistant changed this agent, so it works without {secrets.join(", ")}. Read its assignment before you
        confirm.
      </Message>
      <Button onClick={() => set({ secretsWithheld: undefined })}>Confirm secrets</Button>
    </div>
  );
}
