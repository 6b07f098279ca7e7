import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { useActions } from "@/actions/handlers";
import { AssistantPanel } from "@/assistant/AssistantPanel";
import { Canvas } from "@/canvas/Canvas";
import { Split } from "@/components/Split";
import { TabPanel, TabScreen } from "@/components/Tabs";

import { isUnfinished, ResumeButton } from "@/run/ResumeButton";
import { RunBanner } from "@/run/RunBanner";
import { RunDialog, runWhole } from "@/run/RunDialog";
import { stopRun, useIsRunning } from "@/run/runs";
import { RunsTab } from "@/runs/RunsTab";
import { openExport } from "@/sharing/dialogs";
import { SpendingTab } from "@/spending/SpendingTab";
import { TriggerBar } from "@/triggers/TriggerBar";
import { openVersions } from "@/versions/dialog";
import { redo, undo, useDocument, useNode, useWorkflowId } from "@/workflow/document";
import { reanalyse } from "@/workflow/sync";
import { EditorHeader } from "./EditorHeader";
import { openLibrary } from "./navigation";
import { ShownTable } from "./ShownTable";
import { closeNode, useView } from "./view";

const loadNodeView = (): Promise<typeof import("@/node-view/NodeView")> => import("@/node-view/NodeView");
const NodeView = lazy(async () => ({ default: (await loadNodeView()).NodeView }));
const CompareTab = lazy(async () => ({ default: (await import("@/compare/CompareTab")).CompareTab }));

export function Editor(): ReactNode {
  const id = useWorkflowId();
  const running = useIsRunning();
  const tab = useView((view) => view.tab);
  const opened = useView((view) => view.opened);
  const node = useNode(opened?.node);

  const canUndo = useDocument((state) => state.history.past.length > 0);
  const canRedo = useDocument((state) => state.history.future.length > 0);

  useActions({
    undo: canUndo && undo,
    redo: canRedo && redo,
    library: openLibrary,
    compare: () => useView.setState({ tab: "compare", opened: null }),
    export: () => openExport(),
    versions: openVersions,
    run: !running && !opened && tab !== "compare" && runWhole,
    stop: running && stopRun,
  });
  // Loaded once the canvas is on screen, so that no node has to wait for it.
  useEffect(() => void loadNodeView(), []);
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
      <TriggerBar />
      <RunBanner />
      <RunDialog />
      <TabPanel value="editor">
        <div className="flex h-full">
          <div className="min-w-0 flex-1">
            <Split name="editor" initialPercent={52} top={<Canvas />} bottom={<ShownTable />} />
          </div>
          <AssistantPanel />
        </div>
      </TabPanel>
      <TabPanel value="compare">
        <Suspense>
          <CompareTab />
        </Suspense>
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
