import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { unique } from "@/lib/names";
import { useDraft } from "@/lib/useDraft";
import { entriesOf, objectOf } from "../named";
import { SettingField, useIsAwaited } from "../SettingField";
import type { WidgetProps } from "../settings";
import { ItemList } from "./ItemList";

type Entry = { name: string; value: JsonValue };

type Row = Entry & {
  label: string;
  /** The names of the entries above this one. */
  earlier: string[];
  setName: (name: string) => void;
  setValue: (value: JsonValue) => void;
  nameInput: ReactNode;
};

type Props = {
  of: WidgetProps;
  noun: string;
  blank: JsonValue;
  /** Names an entry until the user does. One with no name at all is left out of the setting. */
  suggestName?: (value: JsonValue) => string;
  children: (row: Row) => ReactNode;
};

/** A setting that is an object, as a line for each of its names. */
export function EntryList({ of, noun, blank, suggestName = () => "", children }: Props): ReactNode {
  const namesOf = (list: Entry[]): string[] => {
    const names = list.map(({ name }) => name);
    for (const [index, { name, value }] of list.entries()) {
      if (!name && suggestName(value)) names[index] = unique(suggestName(value), names);
    }
    return names;
  };
  const [entries, setEntries] = useDraft(
    of.value,
    of.onChange,
    (object) => entriesOf(object).map(([name, value]): Entry => ({ name, value })),
    (typed) => {
      const named = namesOf(typed)
        .map((name, index): [string, JsonValue] => [name, typed[index]?.value ?? blank])
        .filter(([name]) => name);
      return named.length > 0 ? objectOf(named) : undefined;
    },
  );
  const names = namesOf(entries);
  const repeated = names.find((name, index) => name && names.indexOf(name) < index);
  return (
    <SettingField of={of}>
      <ItemList<Entry>
        noun={noun}
        items={entries}
        primed={useIsAwaited(of) && !suggestName(blank)}
        blank={{ name: "", value: blank }}
        onChange={setEntries}
      >
        {(entry, setEntry, label, index) => {
          const setName = (name: string): void => setEntry({ ...entry, name });
          const nameInput = (
            <TextInput
              label={`Name of ${label}`}
              placeholder={names[index] || "Name"}
              aria-invalid={entry.name === repeated}
              className="control-cell flex-1"
              value={entry.name}
              onChange={setName}
            />
          );
          const earlier = names.slice(0, index);
          const setValue = (value: JsonValue): void => setEntry({ ...entry, value });
          return (
            <div className="flex divide-x">{children({ ...entry, label, earlier, setName, setValue, nameInput })}</div>
          );
        }}
      </ItemList>
      {repeated && <Message tone="warn">{`"${repeated}" is here more than once, and only the last counts.`}</Message>}
    </SettingField>
  );
}
