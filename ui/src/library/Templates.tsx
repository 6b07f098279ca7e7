import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { TemplateEntry } from "@/api/types";
import { openWorkflow } from "@/editor/navigation";
import { plural } from "@/lib/format";
import { CategoryIcon } from "@/workflow/CategoryIcon";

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

function Card({ id, name, description, steps }: TemplateEntry): ReactNode {
  return (
    <button
      type="button"
      className="flex size-full flex-col gap-1 rounded-xl border border-edge bg-surface p-3.5 text-left shadow-card hover:border-accent"
      onClick={() => call("create_from_template", { template: id }).then(openWorkflow)}
    >
      <span className="font-semibold">{name}</span>
      <span className="flex-1 text-xs text-muted">{description}</span>
      <span className="mt-1.5 flex w-full items-center gap-1">
        {[...new Set(steps)].map((category) => (
          <CategoryIcon key={category} category={category} />
        ))}
        <span className="ml-auto text-xs whitespace-nowrap text-muted">{plural(steps.length, "step")}</span>
      </span>
    </button>
  );
}
