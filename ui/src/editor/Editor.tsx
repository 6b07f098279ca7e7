import { type ReactNode, useEffect } from "react";
import { Canvas } from "@/canvas/Canvas";
import { Split } from "@/components/Split";
import { TabPanel, TabScreen } from "@/components/Tabs";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { NodeView } from "@/node-view/NodeView";
import { isUnfinished, ResumeButton } from "@/run/ResumeButton";
import { RunBanner } from "@/run/RunBanner";
import { useIsRunning } from "@/run/runs";
import { RunsTab } from "@/runs/RunsTab";
import { SpendingTab } from "@/spending/SpendingTab";
import { redo, undo, useNode, useWorkflowId } from "@/workflow/document";
import { reanalyse } from "@/workflow/sync";
import { EditorHeader } from "./EditorHeader";
import { ShownTable } from "./ShownTable";
import { closeNode, useView } from "./view";

/** A search box is no part of the workflow, so it keeps its own undo. */
const editsWorkflow = (event: KeyboardEvent): boolean => !isWithin(event.target, "input[type=search]");

export function Editor(): ReactNode {
  const id = useWorkflowId();
  const running = useIsRunning();
  const tab = useView((view) => view.tab);
  const opened = useView((view) => view.opened);
  const node = useNode(opened?.node);

  useShortcuts({ "Mod+Z": undo, "Mod+Shift+Z": redo, "Mod+Y": redo }, editsWorkflow);
  useEffect(() => {
    // The user may be back from editing an input file.
    window.addEventListener("focus", reanalyse);
    return () => window.removeEventListener("focus", reanalyse);
  }, []);
  useEffect(() => {
    // An undo can take away the open node.
    if (opened && !node) closeNode();
  }, [opened, node]);

  if (opened && node) return <NodeView key={node.id} node={node} opened={opened} />;
  return (
    <TabScreen value={tab} onChange={(next) => useView.setState({ tab: next })}>
      <EditorHeader />
      <RunBanner />
      <TabPanel value="editor">
        <Split name="editor" initialPercent={52} top={<Canvas />} bottom={<ShownTable />} />
      </TabPanel>
      <TabPanel value="runs">
        <RunsTab
          workflow={id}
          actions={(report) => !running && isUnfinished(report) && <ResumeButton report={report} />}
        />
      </TabPanel>
      <TabPanel value="spending">
        <SpendingTab workflow={id} />
      </TabPanel>
    </TabScreen>
  );
}
