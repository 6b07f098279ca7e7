import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { SchemaForm } from "@/forms/SchemaForm";
import { humanise } from "@/lib/names";
import { edit } from "@/workflow/document";
import { relabel } from "@/workflow/nodes";

export function SettingsTab({ node }: { node: Node }): ReactNode {
  const rename = (label: string): void => edit((workflow) => relabel(workflow, node.id, label), `label ${node.id}`);
  return (
    <div className="h-full overflow-y-auto">
      <div className={`${FORM_GRID} mx-auto max-w-2xl p-6`}>
        <Field label="Label" hint={`Shown on the canvas. Prompts and the command line know this node as ${node.id}.`}>
          <TextInput label="Label" placeholder={humanise(node.id)} value={node.label ?? ""} onChange={rename} />
        </Field>
        <SchemaForm node={node} tab="settings" />
      </div>
    </div>
  );
}
