import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import type { JsonValue, Node, RecordTable } from "@/api/types";
import { IconButton } from "@/components/Button";
import { Checkbox, TextInput } from "@/components/inputs";
import { Menu } from "@/components/Menu";
import { Select } from "@/components/Select";
import { ItemList } from "@/forms/lists/ItemList";
import { Tags } from "@/forms/lists/Tags";
import { useColumnNames } from "@/forms/widgets/columns";
import { asList, asText, isObject, type JsonObject, withKey } from "@/lib/json";
import type { Form } from "./Grant";

/** What an action's pool holds, and what it may use without one. */
const POOLS: Record<string, [noun: string, without: string]> = {
  addTag: ["Tags", "Any that is in use"],
  removeTag: ["Tags", "Any"],
  setField: ["Values", "Any"],
  setStatus: ["Statuses", "Any"],
  create: ["Statuses", "None"],
};

type Props = { node: Node; form: Form; tables: RecordTable[] };

export function RecordActions({ node, form, tables }: Props): ReactNode {
  const columns = useColumnNames(node);
  const verbs = form.fieldOf("actions")?.fields.find(({ name }) => name === "action")?.choices ?? [];
  // The narrowest grant is the one to start from: the row's own record.
  const blank: JsonObject = { action: "addTag", table: tables[0]?.name ?? "" };
  const key = columns.find((column) => column === tables[0]?.key);
  return (
    <ItemList
      noun="action"
      items={asList(form.grants.actions).filter(isObject)}
      blank={withKey(blank, "keyColumn", key)}
      onChange={(actions) => form.set({ actions })}
    >
      {(grant, onChange, label) => {
        const verb = asText(grant.action) || "addTag";
        const set = (name: string) => (value: JsonValue | undefined) => onChange(withKey(grant, name, value));
        const [noun, without] = POOLS[verb] ?? ["Values", "Any"];
        const [pool, fields] = [grant.pool, grant.fields].map((list) => asList(list).map(asText)) as [
          string[],
          string[],
        ];
        const setPool = (texts: string[]): void =>
          onChange(withKey(withKey(grant, "allowNew", undefined), "pool", texts.length > 0 ? texts : undefined));
        return (
          <>
            <Select<JsonValue>
              label={`Kind of ${label}`}
              className="control-cell font-medium"
              choices={verbs}
              value={verb}
              onChange={(action) =>
                onChange(withKey({ action, table: grant.table ?? "" }, "keyColumn", grant.keyColumn))
              }
            />
            <Line title="Table">
              <div className="flex items-center pr-0.5">
                <TextInput
                  label={`Table of ${label}`}
                  className="control-cell"
                  placeholder="Its name"
                  value={asText(grant.table)}
                  onChange={set("table")}
                />
                {tables.length > 0 && (
                  <Menu
                    label="Tables"
                    groups={[tables.map(({ name }) => ({ label: name, pick: () => set("table")(name) }))]}
                  >
                    <IconButton icon={ChevronDown} label={`Choose the table of ${label}`} />
                  </Menu>
                )}
              </div>
            </Line>
            <Line title={verb === "create" ? "Key" : "Record"}>
              <Select<JsonValue | undefined>
                label={`Record of ${label}`}
                className="control-cell"
                choices={[
                  ...columns.map((name) => ({ value: name, label: `This row's ${name}` })),
                  { value: undefined, label: verb === "create" ? "The next number" : "Any that the agent names" },
                ]}
                value={grant.keyColumn}
                onChange={set("keyColumn")}
              />
            </Line>
            {verb === "setField" && (
              <Line title="Field">
                <TextInput
                  label={`Field of ${label}`}
                  className="control-cell"
                  placeholder="Its name"
                  value={fields[0] ?? ""}
                  onChange={(field) => set("fields")(field ? [field] : undefined)}
                />
              </Line>
            )}
            {verb === "create" && (
              <Line title="Fields">
                <Tags
                  label={`Fields of ${label}`}
                  placeholder="Type one, then Enter"
                  takesFocus={false}
                  value={fields}
                  onChange={set("fields")}
                />
              </Line>
            )}
            <Line title={noun}>
              <Tags
                label={`${noun} of ${label}`}
                placeholder={pool.length > 0 ? "Add one" : `${without}, or list them`}
                takesFocus={false}
                value={pool}
                onChange={setPool}
              />
            </Line>
            {verb === "addTag" && pool.length === 0 && (
              <div className="px-2.5 py-1.5">
                <Checkbox
                  label="May make up new tags"
                  value={grant.allowNew === true}
                  onChange={(yes) => set("allowNew")(yes || undefined)}
                />
              </div>
            )}
          </>
        );
      }}
    </ItemList>
  );
}

function Line({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[4rem_minmax(0,1fr)] items-center">
      <span className="pl-2.5 text-xs text-muted">{title}</span>
      {children}
    </div>
  );
}
