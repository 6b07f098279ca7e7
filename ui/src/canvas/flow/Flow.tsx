import { Background, type Connection, type NodeProps, type OnConnectEnd, ReactFlow } from "@xyflow/react";
import { type KeyboardEvent, memo, type ReactNode, useState } from "react";
import type { NodeId, Position } from "@/api/types";
import { openNode, useView } from "@/editor/view";
import { MAIN } from "@/workflow/wires";
import { addWire, type LooseEnd } from "../actions";
import { NodeCard } from "../NodeCard";
import { MIN_ZOOM } from "./useCamera";
import { useFlowEdges, useFlowNodes } from "./useElements";
import { Wire } from "./Wire";

/** This folder is all that knows xyflow. */
export { ReactFlowProvider as FlowProvider } from "@xyflow/react";

// The card takes no position, so moving it does not render it again.
const Card = memo(NodeCard);
const NODE_TYPES = { card: ({ id, selected }: NodeProps) => <Card id={id} selected={selected} /> };
const EDGE_TYPES = { default: Wire };
const MULTI_SELECT_KEYS = ["Shift", "Control", "Meta"];
const PRO_OPTIONS = { hideAttribution: true };

function nodeOf(element: EventTarget | null): NodeId | undefined {
  return element instanceof Element ? element.closest<HTMLElement>(".react-flow__node")?.dataset.id : undefined;
}

function onConnect({ source, sourceHandle, target, targetHandle }: Connection): void {
  if (source !== target)
    addWire({ node: source, port: sourceHandle ?? MAIN }, { node: target, port: targetHandle ?? MAIN });
}

function onKeyDown(event: KeyboardEvent): void {
  const node = nodeOf(event.target);
  if (node && event.key === "Enter") openNode(node);
}

type Props = {
  /** The canvas is ready, and has no earlier view of this workflow to return to. */
  onFirstShown: () => void;
  /** A click or drag has ended. */
  onPointerDone: () => void;
  /** A wire was let go over empty canvas, at this point on screen. */
  onWireDropped: (loose: LooseEnd, at: Position) => void;
};

export function Flow({ onFirstShown, onPointerDone, onWireDropped }: Props): ReactNode {
  const [nodes, onNodesChange] = useFlowNodes();
  const [edges, onEdgesChange] = useFlowEdges();
  const [remembered] = useState(useView.getState().viewport);

  const onConnectEnd: OnConnectEnd = (event, { isValid, fromHandle }) => {
    if (isValid || !fromHandle || !(event instanceof MouseEvent)) return;
    const from = { node: fromHandle.nodeId, port: fromHandle.id ?? MAIN };
    const side = fromHandle.type === "source" ? "output" : "input";
    const node = nodeOf(document.elementFromPoint(event.clientX, event.clientY));
    if (!node) return onWireDropped({ ...from, side }, { x: event.clientX, y: event.clientY });
    // Anywhere on a node is as good as its main port.
    if (node === from.node) return;
    if (side === "output") addWire(from, { node, port: MAIN });
    else addWire({ node, port: MAIN }, from);
  };

  return (
    <ReactFlow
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
      onNodeDoubleClick={(_, node) => openNode(node.id)}
      onMoveEnd={(_, viewport) => useView.setState({ viewport })}
      onKeyDown={onKeyDown}
      onPointerUp={onPointerDone}
      minZoom={MIN_ZOOM}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      zoomOnDoubleClick={false}
      connectOnClick={false}
      proOptions={PRO_OPTIONS}
    >
      <Background gap={20} size={1.5} />
    </ReactFlow>
  );
}
