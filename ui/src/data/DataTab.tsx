import { type ComponentType, type ReactNode, useState } from "react";
import { KNOWLEDGE } from "@/knowledge/part";
import { RECORDS } from "@/records/part";

/** What a part of the Data screen has open, by its id. Null where that is left to the part. */
export type PartProps = { chosen: number | null; onChoose: (id: number | null) => void };

/** One sort of lasting data: its `DataSection` in the side bar, and the pane that shows the chosen one. */
export type DataPart = {
  name: string;
  List: ComponentType<PartProps & { open: boolean }>;
  Pane: ComponentType<PartProps>;
};

const PARTS: DataPart[] = [RECORDS, KNOWLEDGE];

export function DataTab(): ReactNode {
  const [chosen, setChosen] = useState<{ part?: DataPart; id: number | null }>({ part: PARTS[0], id: null });
  const propsOf = (part: DataPart): PartProps => ({
    chosen: part === chosen.part ? chosen.id : null,
    onChoose: (id) => setChosen({ part, id }),
  });
  return (
    <div className="grid h-full grid-cols-[15rem_minmax(0,1fr)] grid-rows-1 divide-x">
      <nav aria-label="Data" className="flex flex-col gap-3 overflow-y-auto bg-sunken p-2">
        {PARTS.map((part) => (
          <part.List key={part.name} open={part === chosen.part} {...propsOf(part)} />
        ))}
      </nav>
      <main className="min-w-0">{chosen.part && <chosen.part.Pane {...propsOf(chosen.part)} />}</main>
    </div>
  );
}
