import type { CompletionSource } from "@codemirror/autocomplete";
import { SQLite } from "@codemirror/lang-sql";
import { placeholder } from "@codemirror/view";
import { type ReactNode, useMemo } from "react";
import type { JsonValue } from "@/api/types";
import { asList, asText, isObject } from "@/lib/json";
import { useNodeOutline } from "@/workflow/analysis";
import { CodeEditor, completing } from "../CodeEditor";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

/** What the engine also calls the first table. */
const FIRST = "input";

type Table = { name: string; columns: string[] };

function tablesIn(generated: JsonValue | undefined): Table[] {
  const tables = Object.entries(isObject(generated) ? generated : {});
  return tables.map(([name, columns]) => ({ name, columns: asList(columns).map(asText) }));
}

function quoted(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

function completeFrom(tables: Table[]): CompletionSource {
  const options = [
    { label: FIRST, detail: "table" },
    ...tables.flatMap(({ name, columns }) => [
      { label: name, apply: quoted(name), detail: "table" },
      ...columns.map((column) => ({ label: column, apply: quoted(column), detail: name })),
    ]),
  ];
  return (context) => {
    const typed = context.matchBefore(/["']?\w*/);
    if (!typed || /^["'\d]/.test(typed.text) || (typed.text === "" && !context.explicit)) return null;
    // Only by their start, and not once whole, or Enter at the end of a line would take a name and not break it.
    const start = typed.text.toLowerCase();
    const fitting = options.filter(({ label }) => label.toLowerCase().startsWith(start));
    return fitting.some(({ label }) => label === typed.text) ? null : { from: typed.from, options: fitting };
  };
}

export function SqlWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const generated = useNodeOutline(node.id)?.generated[setting.name];
  const tables = useMemo(() => tablesIn(generated), [generated]);
  const extension = useMemo(
    () => [SQLite.language, completing(completeFrom(tables)), placeholder(`SELECT * FROM ${FIRST}`)],
    [tables],
  );
  return (
    <SettingField of={props}>
      <CodeEditor
        label={setting.title}
        className="control min-h-40 font-mono text-xs"
        extension={extension}
        value={asText(value)}
        onChange={(query) => onChange(query || undefined)}
      />
      <ul
        aria-label="Tables"
        className="passage flex max-h-44 flex-col gap-1 overflow-y-auto bg-sunken text-xs empty:hidden"
      >
        {tables.map(({ name, columns }, index) => (
          <li key={name}>
            <span className="font-semibold">{index === 0 ? `${quoted(name)}, or ${FIRST}` : quoted(name)}</span>
            <p className="text-muted">{columns.map(quoted).join(", ")}</p>
          </li>
        ))}
      </ul>
    </SettingField>
  );
}
