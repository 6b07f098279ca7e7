import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { TemplateEntry } from "@/api/types";
import { openWorkflow } from "@/editor/navigation";
import { useView } from "@/editor/view";
import { Sketch } from "./Sketch";

export function Templates(): ReactNode {
  const templates = useCommand("templates").data ?? [];
  return (
    <section className="flex flex-col gap-4">
      <div>
        <h2 className="text-[15px] font-semibold">Start from a template</h2>
        <p className="text-muted">Each comes with sample data. Run it as it is, then give it a file of your own.</p>
      </div>
      <Shelf
        title="No key needed"
        hint="These use the built-in model, or no model at all."
        templates={templates.filter(({ needsProvider }) => !needsProvider)}
      />
      <Shelf
        title="With your own model"
        hint="These need a provider's key, or Ollama. You see the price before a run."
        templates={templates.filter(({ needsProvider }) => needsProvider)}
      />
    </section>
  );
}

function Shelf({ title, hint, templates }: { title: string; hint: string; templates: TemplateEntry[] }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <h3 className="font-semibold">
        {title} <span className="ml-1.5 font-normal text-muted">{hint}</span>
      </h3>
      <ul aria-label={title} className="grid grid-cols-3 gap-3">
        {templates.map((template) => (
          <li key={template.id}>
            <Card {...template} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function Card({ id, workflow }: TemplateEntry): ReactNode {
  const open = async (): Promise<void> => {
    await openWorkflow(await call("create_from_template", { template: id }));
    // Until it has run, only its input has rows to show.
    useView.setState({ shownNode: workflow.nodes[0]?.id ?? null });
  };
  return (
    <button
      type="button"
      className="flex size-full flex-col overflow-hidden rounded-xl border border-edge bg-surface text-left shadow-card hover:border-accent"
      onClick={open}
    >
      <span className="px-3.5 pt-3 font-semibold">{workflow.name}</span>
      <span className="flex-1 px-3.5 pt-0.5 pb-3 text-xs text-muted">{workflow.description}</span>
      <Sketch workflow={workflow} />
    </button>
  );
}
