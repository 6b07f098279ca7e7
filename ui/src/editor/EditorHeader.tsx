import { History } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { CompareButton } from "@/compare/CompareButton";
import { Spacer, TopBar } from "@/components/Bars";
import { Button, IconButton } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { TabList } from "@/components/Tabs";
import { InboxButton } from "@/inbox/InboxButton";
import { facts, usd } from "@/lib/format";
import { RunButton } from "@/run/RunButton";
import { TrialButton } from "@/run/TrialButton";
import { openSettings } from "@/settings/dialogs";
import { SettingsButton } from "@/settings/SettingsButton";
import { openExport } from "@/sharing/dialogs";
import { openVersions } from "@/versions/dialog";
import { useAnalysis } from "@/workflow/analysis";
import { edit, useDocument } from "@/workflow/document";
import { openLibrary } from "./navigation";
import { ProblemsButton } from "./ProblemsButton";
import { SaveState } from "./SaveState";
import { useView } from "./view";

export function EditorHeader(): ReactNode {
  const isComparing = useView((view) => view.tab === "compare");
  return (
    <TopBar>
      <Button variant="link" onClick={openLibrary}>
        Library
      </Button>
      <span className="text-muted">/</span>
      <WorkflowName />
      <SaveState />
      <TabList
        label="Views of the workflow"
        tabs={{ editor: "Editor", compare: "Compare", runs: "Runs", spending: "Spending" }}
      />
      <Spacer />
      <Costs />
      <InboxButton />
      <SettingsButton />
      <IconButton icon={History} label="Versions" onClick={openVersions} />
      <Button onClick={() => openExport()}>Export</Button>
      <ProblemsButton />
      {isComparing ? (
        <CompareButton />
      ) : (
        <>
          <TrialButton />
          <RunButton />
        </>
      )}
    </TopBar>
  );
}

function WorkflowName(): ReactNode {
  const name = useDocument((state) => state.history.present.name);
  return (
    <div className="relative max-w-72 min-w-16 font-semibold">
      {/* An input cannot size itself to its text, so an unseen copy of the text does it. */}
      <div aria-hidden className="invisible h-7 overflow-hidden px-2 whitespace-pre">
        {name}
      </div>
      <TextInput
        label="Workflow name"
        placeholder="Name"
        className="absolute inset-0 w-full truncate rounded-md px-1.5 hover:bg-hover"
        value={name}
        onChange={(typed) => edit((workflow) => ({ ...workflow, name: typed }), "name")}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    </div>
  );
}

function Costs(): ReactNode {
  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  const settings = useCommand("get_settings").data;
  if (!settings) return null;
  const cap = settings.capUsd === null ? "no cap" : `cap ${usd(settings.capUsd)}`;
  return (
    <Button variant="quiet" className="max-[1150px]:hidden" title="Change the cap per run" onClick={openSettings}>
      {facts(lastRun && `Last run ${usd(lastRun.costUsd)}${lastRun.batches > 0 ? " so far" : ""}`, cap)}
    </Button>
  );
}
