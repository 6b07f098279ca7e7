import { Sparkle } from "lucide-react";
import { call } from "@/api/commands";
import type { KindInfo } from "@/api/types";
import { placeNode } from "@/canvas/actions";
import { draftOf } from "@/canvas/kinds";
import type { MenuItem } from "@/components/Menu";
import { openNode } from "@/editor/view";
import { settingsOf } from "@/forms/settings";
import { currentWorkflow, useDocument } from "@/workflow/document";
import { after } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import { currentOutputs } from "@/workflow/ports";
import { type End, MAIN, sourcesOf } from "@/workflow/wires";

/** What each kind offers to do with a column of the table at `end`, by adding a node that is wired and set to it. */
export function offersFor(end: End, column: string): MenuItem[] {
  const workflow = currentWorkflow();
  // A node that only writes its rows, or only sends them down branches, has no port for them all.
  const hasPort = currentOutputs(findNode(workflow, end.node)).some(({ port }) => port === end.port);
  const from = hasPort ? end : sourcesOf(workflow, { node: end.node, port: MAIN })[0];
  const previous = from && findNode(workflow, from.node);
  if (!previous) return [];

  const add = async (kind: KindInfo, setting: string): Promise<void> => {
    const config = { [setting]: await call("column_placeholder", { column }) };
    const loose = { node: from.node, port: from.port, side: "output" as const };
    openNode(placeNode({ ...draftOf(kind), config }, { spot: after(previous), loose }));
  };
  return useDocument
    .getState()
    .kinds.flatMap((kind) =>
      settingsOf(kind).flatMap(({ name, offer }) =>
        offer ? [{ label: offer, icon: Sparkle, pick: () => add(kind, name) }] : [],
      ),
    );
}
