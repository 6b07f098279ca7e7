import { ArrowLeft } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Node } from "@/api/types";
import { asksOnce, openComparison } from "@/compare/comparison";
import { Spacer, TopBar } from "@/components/Bars";
import { Button } from "@/components/Button";
import { TabList, TabPanel, TabScreen } from "@/components/Tabs";
import { MakeCheaper } from "@/economy/MakeCheaper";
import { ProblemsButton } from "@/editor/ProblemsButton";
import { SaveState } from "@/editor/SaveState";
import { closeNode, type Opened } from "@/editor/view";
import { outermost, type Setting, settingsOf } from "@/forms/settings";
import { useShortcuts } from "@/lib/shortcuts";
import { RunDialog } from "@/run/RunDialog";
import { kindOf, useWorkflow } from "@/workflow/document";
import { titleOf } from "@/workflow/nodes";
import { DataTab } from "./DataTab";
import { FocusSetting } from "./FocusSetting";
import { PortsTab } from "./PortsTab";
import { SettingsTab } from "./SettingsTab";
import { SetupTab } from "./SetupTab";
import { TestButton } from "./TestButton";
import { canBeTested, useTesting } from "./useTesting";

type Tab = "setup" | "data" | "ports" | "settings";

export function NodeView({ node, opened }: { node: Node; opened: Opened }): ReactNode {
  const { name } = useWorkflow();
  const kind = kindOf(node);
  const isAi = kind?.category === "ai";
  const [tab, setTab] = useState<Tab>("setup");
  const [destination, setDestination] = useState<Setting>();
  const testing = useTesting(node);

  useShortcuts({ Escape: closeNode });
  // With no setting asked for, the first one that has to be filled in is where work begins.
  const arrive = useEffectEvent(({ setting }: Opened) => {
    const wanted = settingsOf(kind).find(({ name, required }) =>
      setting ? name === outermost(setting) : required && !(name in node.config),
    );
    setTab(wanted?.tab ?? "setup");
    setDestination(wanted);
  });
  useEffect(() => arrive(opened), [opened]);
  const arrival = (on: Tab): ReactNode =>
    destination?.tab === on && <FocusSetting name={destination.name} onDone={() => setDestination(undefined)} />;

  return (
    <TabScreen value={tab} onChange={setTab}>
      <TopBar>
        <Button
          variant="link"
          aria-label={`Back to the canvas of ${name}`}
          title="Back to the canvas (Esc)"
          onClick={closeNode}
        >
          <ArrowLeft />
          <span className="max-w-48 truncate">{name}</span>
        </Button>
        <span className="text-muted">/</span>
        <h1 className="max-w-60 truncate px-1.5 font-semibold">{titleOf(node)}</h1>
        <SaveState />
        <TabList
          label="Views of the node"
          tabs={{ setup: isAi ? "Prompt" : "Setup", data: "Data", ports: "Ports", settings: "Settings" }}
        />
        <Spacer />
        <ProblemsButton />
        {asksOnce(node) && !testing.wholeTable && <Button onClick={() => openComparison(node.id)}>Compare…</Button>}
        {asksOnce(node) && <MakeCheaper node={node} />}
        {canBeTested(node) && <TestButton node={node.id} testing={testing} />}
      </TopBar>
      <RunDialog />
      <TabPanel value="setup">
        <SetupTab node={node} testing={testing} onTypeRows={() => setTab("data")} />
        {arrival("setup")}
      </TabPanel>
      <TabPanel value="data">
        <DataTab node={node} testing={testing} />
      </TabPanel>
      <TabPanel value="ports">
        <PortsTab node={node} />
      </TabPanel>
      <TabPanel value="settings">
        <SettingsTab node={node} />
        {arrival("settings")}
      </TabPanel>
    </TabScreen>
  );
}
