import { Ellipsis, FilePlus, FolderPlus, Pencil, RefreshCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { BaseEntry, Indexing } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button, IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Menu } from "@/components/Menu";
import { count, megabytes, plural } from "@/lib/format";
import { BaseDialog } from "./BaseDialog";
import { chooseDocuments, deleteBase, sizeOf, updateBase, useContents } from "./bases";
import { Documents } from "./Documents";
import { TrySearch } from "./TrySearch";

const STRIP = "flex h-11 shrink-0 items-center gap-3 border-b px-4";

/** Says where indexing happens, and what it will download first. */
export function useDownloadNote(modelId?: string): string {
  const models = useCommand("builtin_models").data;
  const model = models?.find(({ id }) => id === modelId) ?? models?.[0];
  return model && !model.present && model.folder === null
    ? `Indexing is done on this computer, by a model that is downloaded once (${megabytes(model.downloadBytes)}).`
    : "Indexing is done on this computer.";
}

/** One base: its documents and their states, beside a search to try. */
export function BaseView({ base }: { base: BaseEntry }): ReactNode {
  const [renaming, setRenaming] = useState(false);
  const { data: contents, error } = useContents(base);
  const download = useDownloadNote(base.modelId);
  const menu = [
    [
      { label: "Update now", icon: RefreshCw, disabled: base.indexing !== null, pick: () => updateBase(base.id) },
      { label: "Rename…", icon: Pencil, pick: () => setRenaming(true) },
    ],
    [{ label: "Delete…", icon: Trash2, pick: () => deleteBase(base) }],
  ];
  const body = (): ReactNode => {
    if (error) return <EmptyState title="Its documents could not be listed" hint={error.message} />;
    if (contents?.sources.length === 0) {
      const hint = `PDF, Word, Markdown, HTML and text files are read, in subfolders too. ${download}`;
      return <EmptyState title="Drop files or folders here" hint={hint} />;
    }
    return (
      contents && (
        <div className="grid min-h-0 flex-1 grid-cols-[minmax(0,2fr)_minmax(0,3fr)] grid-rows-1 divide-x">
          <Documents base={base} contents={contents} />
          <TrySearch base={base} />
        </div>
      )
    );
  };
  const waiting = contents?.files.filter(({ state }) => state === "waiting").length ?? 0;
  return (
    <section aria-label={base.name} className="flex h-full flex-col">
      <PaneBar title={base.name}>
        <span className="truncate text-muted tabular-nums">{sizeOf(base)}</span>
        <Spacer />
        <Button onClick={() => chooseDocuments(base.id, true)}>
          <FolderPlus />
          Add a folder…
        </Button>
        <Button onClick={() => chooseDocuments(base.id, false)}>
          <FilePlus />
          Add files…
        </Button>
        <Menu label={`More for ${base.name}`} groups={menu}>
          <IconButton icon={Ellipsis} label={`More for ${base.name}`} />
        </Menu>
      </PaneBar>
      {base.indexing && <Progress {...base.indexing} onStop={() => call("stop_knowledge_update", { base: base.id })} />}
      {!base.indexing && contents?.isCurrent === false && (
        <div className={`${STRIP} bg-sunken`}>
          <p className="flex-1 truncate">
            {waiting > 0 ? `${plural(waiting, "file")} to index.` : "Its files have changed."}{" "}
            <span className="text-muted">The next test or run does that first. {waiting > 0 && download}</span>
          </p>
          <Button variant="primary" onClick={() => updateBase(base.id)}>
            Index now
          </Button>
        </div>
      )}
      {body()}
      {renaming && <BaseDialog renaming={base} onClose={() => setRenaming(false)} />}
    </section>
  );
}

function Progress({ downloading, done, total, shareOfFile, onStop }: Indexing & { onStop: () => void }): ReactNode {
  const words = downloading
    ? `Downloading the built-in model: ${megabytes(done)} of ${megabytes(total)}`
    : `Indexing file ${count(done + 1)} of ${count(total)}`;
  const percent = Math.round((100 * (done + shareOfFile)) / Math.max(total, 1));
  return (
    <div className={`${STRIP} bg-accent-faint`}>
      <span className="tabular-nums">{words}</span>
      <div role="progressbar" aria-label={words} aria-valuenow={percent} className="h-1.5 flex-1 rounded-full bg-edge">
        <div className="h-full rounded-full bg-accent" style={{ width: `${percent}%` }} />
      </div>
      <Button onClick={onStop}>Stop</Button>
    </div>
  );
}
