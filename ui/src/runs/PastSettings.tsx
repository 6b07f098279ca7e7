import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { Node } from "@/api/types";
import { Button } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { Popover } from "@/components/Popover";
import { settingsOf } from "@/forms/settings";
import { toJsonText } from "@/lib/json";

/** What a node was set to in a past run. */
export function PastSettings({ node }: { node: Node }): ReactNode {
  const kind = useCommand("kinds").data?.find((candidate) => candidate.kind === node.kind);
  const settings = settingsOf(kind).filter(({ name }) => name in node.config);
  if (settings.length === 0) return null;
  return (
    <Popover align="end" trigger={<Button>Settings as run</Button>}>
      {() => (
        <div className={`${FORM_GRID} overflow-y-auto p-4`}>
          {settings.map(({ name, title, choices }) => (
            <Field key={name} label={title}>
              <p className="passage bg-sunken">
                {choices.find(({ value }) => value === node.config[name])?.label ?? toJsonText(node.config[name])}
              </p>
            </Field>
          ))}
        </div>
      )}
    </Popover>
  );
}
