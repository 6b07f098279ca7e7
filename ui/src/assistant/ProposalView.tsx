import { type ReactNode, useEffect, useRef } from "react";
import type { ChangeMark, Edge, NodeChange, NodeId, Problem, Proposal } from "@/api/types";
import { useMarkup } from "@/canvas/drawn";
import { MARKS } from "@/canvas/marks";
import { Message, Status } from "@/components/Status";
import { classes } from "@/lib/classes";
import { stretch } from "@/versions/Changes";
import { nodeTitle, useKinds, useWorkflow } from "@/workflow/document";
import { KindIcon } from "@/workflow/KindIcon";
import { MAIN, parseEnd, wireId } from "@/workflow/wires";
import { useChat } from "./chat";

function useTitles(): (id: NodeId) => string {
  const changes = useChat((chat) => chat.proposal?.nodes);
  return (id) => changes?.find((change) => change.id === id)?.title ?? nodeTitle(id);
}

export function ProposalView({ proposal }: { proposal: Proposal }): ReactNode {
  const { workflow, nodes, addedWires, removedWires, reaches, left, faults } = proposal;
  const isRenamed = useWorkflow().name !== workflow.name;
  if (faults.length > 0) {
    return (
      <section aria-label="Proposal" className="flex flex-col gap-2">
        <Message tone="warn">The proposal no longer fits your edits. Undo them, ask again, or discard it.</Message>
        <ProblemList problems={faults} />
      </section>
    );
  }
  return (
    <section aria-label="Proposal" className="flex flex-col gap-3">
      {left.length > 0 && (
        <Part title="Left for you" className="rounded-lg bg-warn-soft px-3 py-2 text-warn">
          <ProblemList problems={left} />
        </Part>
      )}
      {reaches.length > 0 && (
        <Part title="When you run it">
          <ul className="text-xs wrap-anywhere text-muted select-text">
            {reaches.map((need) => (
              <li key={need}>It {need}.</li>
            ))}
          </ul>
        </Part>
      )}
      {isRenamed && <Part title="Name">{workflow.name}</Part>}
      {nodes.map((change) => (
        <ChangedNode key={change.id} change={change} />
      ))}
      {addedWires.length + removedWires.length > 0 && (
        <Part title="Wires">
          <WireList wires={removedWires} mark="removed" />
          <WireList wires={addedWires} mark="added" />
        </Part>
      )}
    </section>
  );
}

function Part({ title, className, children }: { title: string; className?: string; children: ReactNode }): ReactNode {
  return (
    <div className={className}>
      <h3 className="font-semibold">{title}</h3>
      {children}
    </div>
  );
}

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  const titleOf = useTitles();
  const lines = new Set(problems.map(({ node, message }) => (node ? `${titleOf(node)}: ${message}` : message)));
  return (
    <ul className="flex flex-col gap-1 text-xs wrap-anywhere select-text empty:hidden">
      {[...lines].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

function WireList({ wires, mark }: { wires: Edge[]; mark: ChangeMark }): ReactNode {
  const titleOf = useTitles();
  const end = (text: string): string => {
    const { node, port } = parseEnd(text);
    return port === MAIN ? titleOf(node) : `${titleOf(node)} (${port})`;
  };
  return wires.map((wire) => (
    <p key={wireId(wire)} className="flex items-baseline justify-between gap-3 text-xs">
      <span className="wrap-anywhere text-muted">{`${end(wire.from)} → ${end(wire.to)}`}</span>
      <Status {...MARKS[mark]} />
    </p>
  ));
}

function ChangedNode({ change }: { change: NodeChange }): ReactNode {
  const { id, title, mark, settings, columns } = change;
  const kind = useKinds().find(({ kind }) => kind === change.kind);
  const isPointed = useMarkup((markup) => markup.pointed === id);
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isPointed) box.current?.scrollIntoView({ block: "nearest" });
  }, [isPointed]);
  return (
    <article
      ref={box}
      aria-label={title}
      className={classes("scroll-my-4 rounded-lg border", isPointed ? "border-accent" : "border-edge")}
    >
      <button
        type="button"
        title="Show it on the canvas"
        className="flex w-full items-center gap-2.5 rounded-lg p-2.5 text-left"
        onClick={() => useMarkup.setState({ pointed: id, wantsView: true })}
      >
        <KindIcon kind={kind} />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-semibold">{title}</span>
          <span className="block truncate text-xs text-muted">{kind?.title}</span>
        </span>
        <span className="text-xs">
          <Status {...MARKS[mark]} />
        </span>
      </button>
      <dl className="flex flex-col gap-2 border-t p-2.5 text-xs empty:hidden">
        {settings.map(({ words, text }) => (
          <div key={words}>
            <dt className="text-muted">{words}</dt>
            <dd className="whitespace-pre-wrap wrap-anywhere select-text">{text.map(stretch)}</dd>
          </div>
        ))}
        {columns.length > 0 && (
          <div>
            <dt className="text-muted">New columns</dt>
            <dd className="mt-0.5 flex flex-wrap gap-1">
              {columns.map((column) => (
                <span key={column} className="chip">
                  {column}
                </span>
              ))}
            </dd>
          </div>
        )}
      </dl>
    </article>
  );
}
