import type { ReactNode } from "react";
import type { JsonObject } from "@/lib/json";
import { type RecordField, RecordList } from "../lists/RecordList";

const FIELDS: RecordField[] = [
  { name: "name", title: "Name", widget: "string" },
  { name: "description", title: "Description", widget: "string" },
  { name: "examples", title: "Examples", widget: "array" },
];

export function CategoryList(props: { records: JsonObject[]; onChange: (records: JsonObject[]) => void }): ReactNode {
  return <RecordList primed noun="category" fields={FIELDS} {...props} />;
}
