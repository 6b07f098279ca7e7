import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Edge, InputPort, Node } from "@/api/types";
import { IconButton } from "@/components/Button";
import { classes } from "@/lib/classes";
import { facts, plural, usd } from "@/lib/format";
import { useNodeOutline, useNodePreview } from "@/workflow/analysis";
import { edit, kindOf, useWorkflow } from "@/workflow/document";
import { useColumnsAt, useOutputs } from "@/workflow/ports";
import { disconnect, type End, formatEnd, MAIN, sourcesOf, targetsOf, wire, wireId } from "@/workflow/wires";
import { endTitle, SourcePicker } from "./SourcePicker";

export function PortsTab({ node }: { node: Node }): ReactNode {
  const inputs = kindOf(node)?.inputs ?? [];
  const outputs = useOutputs(node);
  return (
    <div className="h-full overflow-y-auto bg-sunken">
      <div className="mx-auto grid max-w-5xl grid-cols-2 gap-6 p-6">
        <Side title="Inputs" none="This node is where rows begin.">
          {inputs.map((port) => (
            <Input key={port.name} end={{ node: node.id, port: port.name }} port={port} />
          ))}
        </Side>
        <Side title="Outputs" none="This node is where rows end.">
          {outputs.map(({ port, label }) => (
            <Output key={port} label={label} end={{ node: node.id, port }} />
          ))}
        </Side>
      </div>
    </div>
  );
}

function Side({ title, none, children }: { title: string; none: string; children: ReactNode[] }): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3">
      <h2 className="font-semibold">{title}</h2>
      {children.length > 0 ? children : <p className="text-muted">{none}</p>}
    </section>
  );
}

function Input({ end, port }: { end: End; port: InputPort }): ReactNode {
  const sources = sourcesOf(useWorkflow(), end);
  return (
    <PortCard
      name={port.name}
      summary={facts(port.required ? "required" : "optional", port.many && "takes several wires")}
    >
      <p className="text-muted">{port.description}</p>
      {sources.map((source) => (
        <div key={formatEnd(source)} className="flex flex-col gap-2">
          <WireLine text={`From ${endTitle(source)}`} edge={wire(source, end)} />
          <Columns end={source} />
        </div>
      ))}
      {(port.many || sources.length === 0) && <SourcePicker input={end} />}
    </PortCard>
  );
}

function Output({ end, label }: { end: End; label: string }): ReactNode {
  const targets = targetsOf(useWorkflow(), end);
  const preview = useNodePreview(end.node);
  const summary = useNodeOutline(end.node)?.summary;
  const rows = preview?.ports[end.port];
  const spent = preview?.lastRunCostUsd !== undefined && `last run cost ${usd(preview.lastRunCostUsd)}`;
  return (
    <PortCard name={label} summary={facts(rows !== undefined && plural(rows, "row"), spent)}>
      {end.port === MAIN && <p className="text-muted">{summary}</p>}
      <Columns end={end} />
      {targets.map((target) => (
        <WireLine key={formatEnd(target)} text={`To ${endTitle(target)}`} edge={wire(end, target)} />
      ))}
      {targets.length === 0 && <p className="text-muted">Not wired to anything.</p>}
    </PortCard>
  );
}

function PortCard({ name, summary, children }: { name: string; summary: string; children: ReactNode }): ReactNode {
  return (
    <article aria-label={name} className="flex flex-col gap-2 rounded-lg border border-edge bg-surface p-4">
      <div className="flex justify-between gap-3">
        <h3 className="font-semibold">{name}</h3>
        <span className="text-muted">{summary}</span>
      </div>
      {children}
    </article>
  );
}

function WireLine({ text, edge }: { text: string; edge: Edge }): ReactNode {
  return (
    <div className="flex items-center justify-between border-t pt-2">
      <span className="truncate">{text}</span>
      <IconButton
        icon={X}
        label={`Remove the wire: ${text}`}
        onClick={() => edit((workflow) => disconnect(workflow, [wireId(edge)]))}
      />
    </div>
  );
}

function Columns({ end }: { end: End }): ReactNode {
  const columns = useColumnsAt(end);
  return (
    <ul aria-label="Columns" className="flex flex-wrap gap-1.5 empty:hidden">
      {columns.map(({ name, type, origin }) => (
        <li
          key={name}
          className={classes(
            "max-w-full truncate rounded px-1.5 py-0.5",
            origin === end.node ? "bg-accent-soft" : "bg-hover",
          )}
        >
          {name} <span className="text-xs text-muted">{type}</span>
        </li>
      ))}
    </ul>
  );
}
