import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { isObject } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { SettingField } from "../SettingField";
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
  const nameOf = ({ name, value }: Entry): string => name || suggestName(value);
  const [entries, setEntries] = useDraft(
    of.value,
    of.onChange,
    (object) => Object.entries(isObject(object) ? object : {}).map(([name, value]): Entry => ({ name, value })),
    (typed) => {
      const named = typed.filter(nameOf).map((entry) => [nameOf(entry), entry.value]);
      return named.length > 0 ? Object.fromEntries(named) : undefined;
    },
  );
  const names = entries.map(nameOf).filter(Boolean);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  return (
    <SettingField of={of}>
      <ItemList<Entry> noun={noun} items={entries} blank={{ name: "", value: blank }} onChange={setEntries}>
        {(entry, setEntry, label) => {
          const setName = (name: string): void => setEntry({ ...entry, name });
          const nameInput = (
            <TextInput
              label={`Name of ${label}`}
              placeholder={nameOf(entry) || "Name"}
              aria-invalid={nameOf(entry) === repeated}
              className="control-cell flex-1"
              value={entry.name}
              onChange={setName}
            />
          );
          const earlier = entries.slice(0, entries.indexOf(entry)).map(nameOf);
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
