import type { ReactNode } from "react";
import { isObject } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { useWorkflow } from "@/workflow/document";
import { sourcesOf } from "@/workflow/wires";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { ViewSwitch } from "../ViewSwitch";
import { CategoryList } from "./CategoryList";
import { merged, toCategories, toRecords } from "./categories";
import { LookupForm } from "./LookupForm";
import { Suggest } from "./Suggest";

/** Categories typed here, or read from a table wired to the node's lookups. */
export function CategoriesWidget(props: WidgetProps): ReactNode {
  const { node, value, onChange } = props;
  const [records, setRecords] = useDraft(value, onChange, toRecords, toCategories);
  const lookups = sourcesOf(useWorkflow(), { node: node.id, port: "lookups" });
  const typed = !isObject(value);
  const choose = (wantsTyped: boolean): void => {
    if (wantsTyped !== typed) onChange(wantsTyped ? undefined : { lookup: lookups[0]?.node ?? "" });
  };
  const views = (lookups.length > 0 || !typed) && (
    <ViewSwitch titles={["Typed", "From a table"]} showsForm={typed} formFits onChange={choose} />
  );
  return (
    <SettingField
      of={props}
      aside={views}
      hint={typed ? "Type them, or paste a list. Descriptions and examples are optional, and help." : null}
    >
      {isObject(value) ? (
        <LookupForm lookups={lookups} value={value} onChange={onChange} />
      ) : (
        <>
          <CategoryList records={records} onChange={setRecords} />
          <Suggest node={node.id} onAccept={(suggested) => setRecords(merged(records, suggested))} />
        </>
      )}
    </SettingField>
  );
}
