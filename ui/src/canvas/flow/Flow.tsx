import {
  Background,
  type Connection,
  type Edge,
  type Node,
  type NodeProps,
  type OnConnectEnd,
  type OnNodeDrag,
  ReactFlow,
} from "@xyflow/react";
import { type KeyboardEvent, type MouseEvent, memo, type PointerEvent, type ReactNode, useState } from "react";
import type { NodeId, Position } from "@/api/types";
import { openNode, select, useView } from "@/editor/view";
import { isWithin } from "@/lib/shortcuts";
import { MAIN } from "@/workflow/wires";
import { addWire, canDropOnWire, dropOnWire, type LooseEnd } from "../actions";
import { useMarkup } from "../drawn";
import { NodeBlock } from "../NodeBlock";
import { NodeCard } from "../NodeCard";
import { Minimap } from "./Minimap";
import { Note } from "./Note";
import { PlainWires } from "./PlainWires";
import { MIN_ZOOM } from "./useCamera";
import { useDetail } from "./useDetail";
import { noteIndex, useFlowEdges, useFlowNodes } from "./useElements";
import { Wire, wireAt, wireOf } from "./Wire";

/** This folder is all that knows xyflow. */
export { ReactFlowProvider as FlowProvider } from "@xyflow/react";

// The card takes no position, so moving it does not render it again.
const Card = memo(NodeCard);
const NODE_TYPES = {
  card: ({ id, selected }: NodeProps) => <Card id={id} selected={selected} />,
  block: ({ id, selected }: NodeProps) => <NodeBlock id={id} selected={selected} />,
  titledBlock: ({ id, selected }: NodeProps) => <NodeBlock id={id} selected={selected} titled />,
  note: Note,
};
const EDGE_TYPES = { default: Wire };
const MULTI_SELECT_KEYS = ["Shift", "Control", "Meta"];
const PRO_OPTIONS = { hideAttribution: true };

const pointOf = ({ clientX, clientY }: { clientX: number; clientY: number }): Position => ({ x: clientX, y: clientY });

function cardOf(element: EventTarget | null): string | undefined {
  return element instanceof Element
    ? element.closest<HTMLElement>(".react-flow__node:not(.proposed)")?.dataset.id
    : undefined;
}

function nodeOf(element: EventTarget | null): NodeId | undefined {
  return isWithin(element, ".react-flow__node-card") ? cardOf(element) : undefined;
}

function openCard(id: string): void {
  const note = noteIndex(id);
  if (note === undefined) openNode(id);
  else useView.setState({ typingIn: note });
}

function onConnect({ source, sourceHandle, target, targetHandle }: Connection): void {
  if (source !== target)
    addWire({ node: source, port: sourceHandle ?? MAIN }, { node: target, port: targetHandle ?? MAIN });
}

function onKeyDown(event: KeyboardEvent): void {
  const card = cardOf(event.target);
  if (card && event.key === "Enter" && !isWithin(event.target, "textarea")) openCard(card);
}

const onNodeClick = (_: MouseEvent, { id }: Node): void => useMarkup.setState({ pointed: id });

function onNodeDoubleClick({ target }: MouseEvent, { id }: Node): void {
  if (!isWithin(target, "input, textarea, .proposed")) openCard(id);
}

const onNodeDrag: OnNodeDrag = (event, { id }, dragged) => {
  if ("clientX" in event && dragged.length === 1 && canDropOnWire(id))
    useView.setState({ wireInReach: wireAt(pointOf(event)) });
};

const onNodeDragStop: OnNodeDrag = (_, { id }) => {
  const { wireInReach } = useView.getState();
  if (wireInReach) dropOnWire(id, wireInReach);
  useView.setState({ wireInReach: undefined });
};

const onMoveEnd = (_: unknown, viewport: Position & { zoom: number }): void => useView.setState({ viewport });

/** What a right click was on. */
export type Pointed = "card" | "wire" | "nothing";

/** Selects what was clicked, unless it is part of the selection already. */
function selectPointed(target: EventTarget): Pointed {
  const [card, wire] = [cardOf(target), wireOf(target)];
  if (wire) select({ wires: [wire] });
  if (card && !isWithin(target, ".selected")) {
    const note = noteIndex(card);
    select(note === undefined ? { nodes: [card] } : { notes: [note] });
  }
  if (wire) return "wire";
  return card || isWithin(target, ".react-flow__nodesselection") ? "card" : "nothing";
}

/** Positions are points on screen. */
type Props = {
  hasMinimap: boolean;
  /** The canvas is ready, and has no earlier view of this workflow to return to. */
  onFirstShown: () => void;
  /** A click or drag has ended. */
  onPointerDone: (event: PointerEvent) => void;
  onMenu: (on: Pointed, at: Position) => void;
  /** The selected wire was double-clicked. */
  onWireOpened: (at: Position) => void;
  /** A wire was let go over empty canvas. */
  onWireDropped: (loose: LooseEnd, at: Position) => void;
};

export function Flow({ hasMinimap, onFirstShown, onPointerDone, onMenu, ...wires }: Props): ReactNode {
  const detail = useDetail();
  const [nodes, onNodesChange] = useFlowNodes(detail);
  const [edges, onEdgesChange] = useFlowEdges(detail);
  const [remembered] = useState(useView.getState().viewport);

  const onConnectEnd: OnConnectEnd = (event, { isValid, fromHandle }) => {
    if (isValid || !fromHandle || !("clientX" in event)) return;
    const from = { node: fromHandle.nodeId, port: fromHandle.id ?? MAIN };
    const side = fromHandle.type === "source" ? "output" : "input";
    const node = nodeOf(document.elementFromPoint(event.clientX, event.clientY));
    if (!node) return wires.onWireDropped({ ...from, side }, pointOf(event));
    // Anywhere on a node is as good as its main port.
    if (node === from.node) return;
    if (side === "output") addWire(from, { node, port: MAIN });
    else addWire({ node, port: MAIN }, from);
  };

  return (
    <ReactFlow<Node, Edge>
      defaultViewport={remembered ?? undefined}
      onInit={remembered ? undefined : onFirstShown}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onConnect={onConnect}
      onConnectEnd={onConnectEnd}
      onNodeClick={onNodeClick}
      onNodeDoubleClick={onNodeDoubleClick}
      onNodeDrag={onNodeDrag}
      onNodeDragStop={onNodeDragStop}
      onMoveEnd={onMoveEnd}
      onKeyDown={onKeyDown}
      onPointerUp={onPointerDone}
      onDoubleClick={(event) => wireOf(event.target) && wires.onWireOpened(pointOf(event))}
      onContextMenu={(event) =>
        isWithin(event.target, "input, textarea") || onMenu(selectPointed(event.target), pointOf(event))
      }
      minZoom={MIN_ZOOM}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      panOnScroll
      elevateNodesOnSelect={false}
      zoomOnDoubleClick={false}
      connectOnClick={false}
      proOptions={PRO_OPTIONS}
    >
      {detail.look === "card" && <Background gap={20} size={1.5} />}
      {(detail.look !== "card" || detail.inView !== "all") && <PlainWires drawn={nodes} detail={detail} />}
      {hasMinimap && <Minimap />}
    </ReactFlow>
  );
}
