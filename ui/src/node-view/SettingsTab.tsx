import type { ReactNode } from "react";
import type { Node } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { SchemaForm } from "@/forms/SchemaForm";
import { humanise } from "@/lib/names";
import { edit } from "@/workflow/document";
import { updateNode } from "@/workflow/nodes";

export function SettingsTab({ node }: { node: Node }): ReactNode {
  const relabel = (label: string): void =>
    edit(
      (workflow) => updateNode(workflow, node.id, (old) => ({ ...old, label: label || undefined })),
      `label ${node.id}`,
    );
  return (
    <div className="h-full overflow-y-auto">
      <div className={`${FORM_GRID} mx-auto max-w-2xl p-6`}>
        <Field label="Label" hint={`Shown on the canvas. Prompts and the command line know this node as ${node.id}.`}>
          <TextInput label="Label" placeholder={humanise(node.id)} value={node.label ?? ""} onChange={relabel} />
        </Field>
        <SchemaForm node={node} tab="settings" />
      </div>
    </div>
  );
}
