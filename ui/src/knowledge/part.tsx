import { BookOpen, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { BaseEntry } from "@/api/types";
import { Button, IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { DataLine, DataSection } from "@/data/DataSection";
import type { DataPart, PartProps } from "@/data/DataTab";
import { DropPane } from "@/data/DropPane";
import { count } from "@/lib/format";
import { BaseDialog } from "./BaseDialog";
import { BaseView, useDownloadNote } from "./BaseView";
import { addDocuments, baseFrom, baseFromChosenFolder, useBases } from "./bases";

export const KNOWLEDGE: DataPart = { name: "knowledge", List, Pane };

function shownOf(bases: BaseEntry[], chosen: number | null): BaseEntry | undefined {
  return bases.find(({ id }) => id === chosen) ?? bases[0];
}

function List({ open, chosen, onChoose }: PartProps & { open: boolean }): ReactNode {
  const [naming, setNaming] = useState(false);
  const bases = useBases().data ?? [];
  const shown = open && shownOf(bases, chosen);
  return (
    <DataSection
      title="Knowledge"
      add={<IconButton icon={Plus} label="New knowledge base" onClick={() => setNaming(true)} />}
    >
      {bases.map((base) => (
        <DataLine
          key={base.id}
          icon={BookOpen}
          name={base.name}
          note={base.indexing ? "indexing" : count(base.files)}
          current={base === shown}
          onChoose={() => onChoose(base.id)}
        />
      ))}
      {bases.length === 0 && (
        <DataLine icon={BookOpen} name="No documents yet" current={open} onChoose={() => onChoose(null)} />
      )}
      {naming && <BaseDialog onCreated={onChoose} onClose={() => setNaming(false)} />}
    </DataSection>
  );
}

function Pane({ chosen, onChoose }: PartProps): ReactNode {
  const { data: bases, error } = useBases();
  const base = shownOf(bases ?? [], chosen);
  const show = (made: { id: number } | null): void => onChoose(made?.id ?? chosen);
  const download = useDownloadNote();
  const body = (): ReactNode => {
    if (error) return <EmptyState title="The knowledge bases could not be read" hint={error.message} />;
    if (base) return <BaseView key={base.id} base={base} />;
    return (
      bases && (
        <EmptyState
          title="Ground answers in your own documents"
          hint={`Drop a folder of policies, manuals or notes here. Any AI node can then be given the passages that bear on each row, and names its sources. ${download}`}
        >
          <Button variant="primary" onClick={() => baseFromChosenFolder().then(show)}>
            Choose a folder…
          </Button>
        </EmptyState>
      )
    );
  };
  return (
    <DropPane onDrop={(paths) => (base ? addDocuments(base.id, paths) : baseFrom(paths).then(show))}>{body()}</DropPane>
  );
}
