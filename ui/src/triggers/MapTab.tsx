import { type CSSProperties, type ReactNode, useMemo } from "react";
import { useCommand } from "@/api/queries";
import type { Link, MappedWorkflow, Position, WorkflowMap } from "@/api/types";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Message, Status } from "@/components/Status";
import { openWorkflow } from "@/editor/navigation";
import { count, facts, nearTime } from "@/lib/format";
import { askToSwitchOn, switchOff } from "./actions";
import { CARD, howOf, isLinked, LABEL, layOut } from "./mapLayout";
import { triggerLook } from "./wording";

const HEADING = "text-[15px] font-semibold";

export function MapTab(): ReactNode {
  const { data: map, error } = useCommand("workflow_map");
  if (error) return <EmptyState title="The triggers could not be read" hint={error.message} />;
  if (!map) return null;
  if (map.workflows.length === 0) {
    const hint =
      "Add a trigger to a workflow to have it start on a timetable, with a file or a post, or after another workflow. They are under Start in Add node.";
    return <EmptyState title="No workflow starts itself or another yet" hint={hint} />;
  }
  const alone = map.workflows.filter((workflow) => !isLinked(workflow, map));
  return (
    <main className="flex h-full flex-col gap-3 overflow-auto bg-sunken px-6 py-5">
      {map.workflows.map(
        ({ id, name, trigger }) =>
          trigger?.trouble && (
            <Message key={id} tone="warn">
              <strong className="font-semibold">{name}:</strong> {trigger.trouble}
            </Message>
          ),
      )}
      {map.links.length > 0 && (
        <>
          <h2 className={HEADING}>Which start which</h2>
          <Picture map={map} />
        </>
      )}
      {alone.length > 0 && (
        <>
          <h2 className={HEADING}>On their own</h2>
          <div className="flex flex-wrap gap-4 p-1">
            {alone.map((workflow) => (
              <div key={workflow.id} style={CARD}>
                <Card {...workflow} />
              </div>
            ))}
          </div>
        </>
      )}
    </main>
  );
}

function Picture({ map }: { map: WorkflowMap }): ReactNode {
  const { width, height, cards, links } = useMemo(() => layOut(map), [map]);
  const workflowOf = (id: number): MappedWorkflow | undefined => cards.find((card) => card.id === id);
  const isIdle = ({ event, to }: Link): boolean => event !== null && !workflowOf(to)?.trigger?.isOn;
  const around = ({ x, y }: Position, size: typeof CARD): CSSProperties => ({
    ...size,
    left: x - size.width / 2,
    top: y - size.height / 2,
  });
  return (
    <section aria-label="Map of workflows" className="relative mb-3 shrink-0" style={{ width, height }}>
      <svg aria-hidden className="absolute size-full overflow-visible">
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0 0L8 4L0 8z" className="fill-wire" />
        </marker>
        {links.map((link) => (
          <path
            key={link.path}
            d={link.path}
            markerEnd="url(#arrow)"
            strokeWidth={1.5}
            strokeDasharray={isIdle(link) ? "4 4" : undefined}
            className="fill-none stroke-wire"
          />
        ))}
      </svg>
      {cards.map((card) => (
        <div key={card.id} className="absolute" style={around(card, CARD)}>
          <Card {...card} />
        </div>
      ))}
      <ul aria-label="Links">
        {links.map((link) => (
          <li
            key={link.path}
            title={`${link.node} ${howOf(link)}`}
            className="absolute flex flex-col justify-center rounded-md border border-edge bg-sunken px-2 text-center text-xs"
            style={around(link, LABEL)}
          >
            <span className="sr-only">In {workflowOf(link.from)?.name}, </span>
            <span className="truncate font-medium">{link.node} </span>
            <span className="truncate text-muted">{howOf(link)}</span>
            <span className="sr-only">, which starts {workflowOf(link.to)?.name}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Card({ id, name, trigger }: MappedWorkflow): ReactNode {
  const when = trigger ? `Starts ${trigger.when}` : "Has no trigger";
  const toggle = (): Promise<void> => (trigger?.isOn ? switchOff(id) : openWorkflow(id).then(askToSwitchOn));
  const verb = trigger?.isOn ? "Switch off" : "Switch on…";
  return (
    <div className="flex size-full flex-col rounded-[10px] border border-edge bg-surface shadow-card">
      <button
        type="button"
        title={when}
        className="flex min-h-0 flex-1 flex-col justify-center rounded-t-[10px] px-3 text-left -outline-offset-2 hover:bg-hover"
        onClick={() => openWorkflow(id)}
      >
        <span className="w-full truncate font-semibold">{name}</span>
        <span className="line-clamp-2 text-xs text-muted">{when}</span>
      </button>
      {trigger && (
        <div className="flex h-8 shrink-0 items-center gap-2 border-t pr-1 pl-3 text-xs">
          <Status {...triggerLook(trigger)} />
          <span className="flex-1 truncate text-muted">
            {facts(
              trigger.isBehind && "edits not in use",
              trigger.queued > 0 && `${count(trigger.queued)} queued`,
              trigger.nextAt && nearTime(trigger.nextAt),
            )}
          </span>
          <Button variant="quiet" aria-label={`${verb} ${name}`} onClick={toggle}>
            {verb}
          </Button>
        </div>
      )}
    </div>
  );
}
