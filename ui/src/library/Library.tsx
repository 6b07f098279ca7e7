import { type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RunReport } from "@/api/types";
import { Spacer, TopBar } from "@/components/Bars";
import { Button } from "@/components/Button";
import { TabList, TabPanel, TabScreen } from "@/components/Tabs";
import { DataTab } from "@/data/DataTab";
import { openWorkflow } from "@/editor/navigation";
import { InboxButton } from "@/inbox/InboxButton";
import { RunsTab } from "@/runs/RunsTab";
import { SettingsButton } from "@/settings/SettingsButton";
import { SpendingTab } from "@/spending/SpendingTab";
import { MapTab } from "@/triggers/MapTab";
import { WorkflowsTab } from "./WorkflowsTab";

export function Library(): ReactNode {
  const [tab, setTab] = useState("workflows");
  const entries = useCommand("list_workflows").data;
  const openButton = ({ workflow }: RunReport): ReactNode => {
    const entry = entries?.find(({ id }) => id === workflow);
    return entry && <Button onClick={() => openWorkflow(entry.id)}>Open workflow</Button>;
  };
  return (
    <TabScreen value={tab} onChange={setTab}>
      <TopBar>
        <h1 className="font-semibold">Rowmill</h1>
        <TabList
          label="Views of the library"
          tabs={{ workflows: "Workflows", data: "Data", triggers: "Triggers", runs: "Runs", spending: "Spending" }}
        />
        <Spacer />
        <InboxButton />
        <SettingsButton />
      </TopBar>
      <TabPanel value="workflows">
        <WorkflowsTab />
      </TabPanel>
      <TabPanel value="data">
        <DataTab />
      </TabPanel>
      <TabPanel value="triggers">
        <MapTab />
      </TabPanel>
      <TabPanel value="runs">
        <RunsTab workflow={null} actions={openButton} />
      </TabPanel>
      <TabPanel value="spending">
        <SpendingTab workflow={null} />
      </TabPanel>
    </TabScreen>
  );
}
