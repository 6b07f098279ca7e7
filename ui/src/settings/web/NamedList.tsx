import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/Button";
import { confirm } from "@/components/ConfirmDialog";
import { Field } from "@/components/Field";
import { settingsChanged } from "../dialogs";
import { LIST, Line } from "../lists";

/** `editing` is null for a new one. */
export type EditProps<Item> = { editing: Item | null; onClose: () => void };

type Props<Item> = {
  title: string;
  noun: string;
  hint: string;
  items: Item[] | undefined;
  detail: (item: Item) => string;
  extra?: (item: Item) => ReactNode;
  remove: (name: string) => Promise<unknown>;
  Editor: (props: EditProps<Item>) => ReactNode;
};

/** Things in the library that nodes refer to by name. */
export function NamedList<Item extends { name: string }>(props: Props<Item>): ReactNode {
  const { title, noun, hint, items = [], detail, extra, remove, Editor } = props;
  const [editing, setEditing] = useState<Item | null>();
  const askToRemove = async (name: string): Promise<void> => {
    const body = `Nodes that use it will need another ${noun}.`;
    if (await confirm({ title: `Delete ${name}?`, body, action: "Delete" })) await remove(name).then(settingsChanged);
  };
  const add = (
    <Button onClick={() => setEditing(null)}>
      <Plus />
      New {noun}
    </Button>
  );
  return (
    <Field label={title} aside={add} hint={hint}>
      <ul className={`${LIST} empty:hidden`}>
        {items.map((item) => (
          <Line key={item.name} name={item.name} detail={detail(item)}>
            {extra?.(item)}
            <IconButton icon={Pencil} label={`Edit ${item.name}`} onClick={() => setEditing(item)} />
            <IconButton icon={Trash2} label={`Delete ${item.name}`} onClick={() => askToRemove(item.name)} />
          </Line>
        ))}
      </ul>
      {editing !== undefined && <Editor editing={editing} onClose={() => setEditing(undefined)} />}
    </Field>
  );
}

/** Saving under a name that is in use would replace what has it. */
export function requireUnused(name: string, items: { name: string }[]): void {
  if (items.some((item) => item.name === name)) throw new Error(`The name ${name} is in use. Choose another.`);
}
