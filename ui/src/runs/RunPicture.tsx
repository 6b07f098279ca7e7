import { Check, CircleDashed, CircleX, Contrast } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useCommand } from "@/api/queries";
import type { Node, NodeId, NodeReport, Position, RunReport, Workflow } from "@/api/types";
import { Status, type StatusLook } from "@/components/Status";
import { classes } from "@/lib/classes";
import { cost, count, facts, plural } from "@/lib/format";
import { IN_INBOX } from "@/run/wording";
import { around } from "@/workflow/box";
import { KindIcon } from "@/workflow/KindIcon";
import { NODE_SIZE, placeUnplaced, positionOf } from "@/workflow/layout";
import { findNode, titleOf } from "@/workflow/nodes";
import { WireLabel } from "@/workflow/WireLabel";
import { MAIN, parseEnd, wireId } from "@/workflow/wires";

const CARD = { width: NODE_SIZE.width, height: 76 };
const MARGIN = 20;
/** Below this, text cannot be read, and the picture scrolls instead. */
const LEAST_SCALE = 0.65;

function lookOf(result: NodeReport | undefined): StatusLook {
  if (!result) return { icon: CircleDashed, word: "Not reached", tone: "muted" };
  if (result.error) return { icon: CircleX, word: "Halted", tone: "bad" };
  if (result.inInbox > 0) return { ...IN_INBOX, word: `${count(result.inInbox)} in the Inbox` };
  if (result.failed > 0) return { icon: Contrast, word: `${count(result.failed)} failed`, tone: "bad" };
  if (result.notRun > 0) return { icon: Contrast, word: `${count(result.notRun)} not run`, tone: "warn" };
  return { icon: Check, word: "Done", tone: "good" };
}

type Props = { workflow: Workflow; report: RunReport; chosen: NodeId | undefined; onChoose: (id: NodeId) => void };

/** The workflow as a run had it, with what each node and wire came to. Nothing in it can be edited. */
export function RunPicture({ workflow, report, chosen, onChoose }: Props): ReactNode {
  const placed = useMemo(() => placeUnplaced(workflow), [workflow]);
  const box = around(placed.nodes.map((node) => ({ ...positionOf(node), ...CARD })));
  const [x, y, width, height] = [box.x - MARGIN, box.y - MARGIN, box.width + 2 * MARGIN, box.height + 2 * MARGIN];
  const middleOf = (id: NodeId): Position | undefined => {
    const node = findNode(placed, id);
    return node && { x: positionOf(node).x, y: positionOf(node).y + CARD.height / 2 };
  };
  if (placed.nodes.length === 0) return null;

  return (
    <section aria-label="The workflow as it was run" className="flex h-full overflow-auto bg-sunken">
      <svg
        aria-label="Nodes and wires"
        viewBox={`${x} ${y} ${width} ${height}`}
        className="m-auto size-full shrink-0"
        style={{ maxWidth: width, maxHeight: height, minWidth: width * LEAST_SCALE, minHeight: height * LEAST_SCALE }}
      >
        {placed.edges.map((edge) => {
          const { node, port } = parseEnd(edge.from);
          const [from, to] = [middleOf(node), middleOf(parseEnd(edge.to).node)];
          const rows = report.nodes[node]?.ports[port];
          const label = facts(port !== MAIN && port, rows !== undefined && count(rows));
          return (
            from && to && <Wire key={wireId(edge)} from={{ ...from, x: from.x + CARD.width }} to={to} label={label} />
          );
        })}
        {placed.nodes.map((node) => (
          <foreignObject key={node.id} {...positionOf(node)} {...CARD}>
            <Card node={node} result={report.nodes[node.id]} chosen={node.id === chosen} onChoose={onChoose} />
          </foreignObject>
        ))}
      </svg>
    </section>
  );
}

function Wire({ from, to, label }: { from: Position; to: Position; label: string }): ReactNode {
  const middle = (from.x + to.x) / 2;
  return (
    <>
      <path
        d={`M${from.x} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`}
        strokeWidth={1.5}
        className="fill-none stroke-wire"
      />
      <WireLabel x={middle} y={(from.y + to.y) / 2}>
        {label}
      </WireLabel>
    </>
  );
}

type CardProps = { node: Node; result: NodeReport | undefined; chosen: boolean; onChoose: (id: NodeId) => void };

function Card({ node, result, chosen, onChoose }: CardProps): ReactNode {
  const kind = useCommand("kinds").data?.find((candidate) => candidate.kind === node.kind);
  return (
    <button
      type="button"
      aria-pressed={chosen}
      className={classes(
        "flex size-full flex-col rounded-[10px] border bg-surface text-left -outline-offset-2",
        chosen ? "border-accent inset-ring inset-ring-accent" : "border-edge hover:border-wire",
      )}
      onClick={() => onChoose(node.id)}
    >
      <span className="flex w-full flex-1 items-center gap-2.5 px-2.5">
        <KindIcon kind={kind} />
        <span className="truncate font-semibold">{titleOf(node)}</span>
      </span>
      <span className="flex h-7 w-full items-center justify-between gap-2 border-t px-2.5 text-xs">
        <Status {...lookOf(result)} />
        <span className="truncate text-muted">
          {result && facts(plural(result.rows, "row"), result.calls > 0 && cost(result.lastRunCostUsd))}
        </span>
      </span>
    </button>
  );
}
