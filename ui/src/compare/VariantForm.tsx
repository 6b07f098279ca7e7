import { Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { JsonValue, Node, VariantResult } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { IconButton } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { SchemaForm } from "@/forms/SchemaForm";
import { outermost, settingsOf } from "@/forms/settings";
import { useShortcuts } from "@/lib/shortcuts";
import { OtherProblems } from "@/workflow/analysis";
import { kindOf } from "@/workflow/document";
import { asVariant, changeVariant, removeVariant, variantsOf, withSetting } from "./setup";

/** These say which rows are asked about, how answers are bought and where they go. */
const NOT_COMPARED = ["runOn", "mode", "outputPrefix", "economy"];

/** At 0 are the node's own settings. */
type Props = { node: Node; at: number; result: VariantResult | undefined; onClose: () => void };

export function VariantForm({ node, at, result, onClose }: Props): ReactNode {
  const variant = variantsOf(node)[at - 1];
  useShortcuts({ Escape: onClose });
  const problems = result?.problems.map((problem) => ({ ...problem, node: node.id }));
  const names = settingsOf(kindOf(node)).map(({ name }) => name);
  const configure = (name: string, value: JsonValue | undefined): void =>
    changeVariant(node.id, at - 1, (old, base) => withSetting(old, base, name, value), name);
  const form = {
    node: variant ? asVariant(node, variant) : node,
    without: NOT_COMPARED,
    onChange: variant && configure,
  };
  const remove = (): void => {
    onClose();
    removeVariant(node, at - 1);
  };
  return (
    <section aria-label="Settings of the variant" className="flex w-116 shrink-0 flex-col">
      <PaneBar title={variant?.name ?? "Current"}>
        <span className="truncate text-muted">{variant ? "The rest follows the node" : "The node's own settings"}</span>
        <Spacer />
        <div className="-mr-2 flex">
          {variant && <IconButton icon={Trash2} label="Remove the variant" onClick={remove} />}
          <IconButton icon={X} label="Back to the scores" onClick={onClose} />
        </div>
      </PaneBar>
      <OtherProblems value={variant ? (problems ?? []) : null}>
        <div className={`${FORM_GRID} overflow-y-auto px-5 py-4`}>
          {problems
            ?.filter(({ setting }) => !names.includes(outermost(setting)))
            .map(({ message }) => (
              <Message key={message} tone="warn">
                {message}
              </Message>
            ))}
          {variant && (
            <Field label="Name">
              <TextInput
                autoFocus
                label="Name of the variant"
                value={variant.name}
                onChange={(name) => changeVariant(node.id, at - 1, (old) => ({ ...old, name }), "its name")}
              />
            </Field>
          )}
          <SchemaForm {...form} tab="setup" />
          <SchemaForm {...form} tab="settings" />
        </div>
      </OtherProblems>
    </section>
  );
}
