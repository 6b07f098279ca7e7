import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import { openWorkflow } from "@/editor/navigation";
import { CategoryIcon } from "@/workflow/CategoryIcon";

export function Templates(): ReactNode {
  const templates = useCommand("templates").data;
  return (
    <section className="flex flex-col gap-3">
      <h2 className="text-[15px] font-semibold">Start from an example</h2>
      <ul className="grid grid-cols-2 gap-3">
        {templates?.map(({ id, name, description }) => (
          <li key={id}>
            <button
              type="button"
              className="flex size-full items-start gap-3 rounded-xl border border-edge bg-surface p-4 text-left hover:border-accent"
              onClick={() => call("create_from_template", { template: id }).then(openWorkflow)}
            >
              <CategoryIcon category="ai" />
              <span>
                <span className="block font-semibold">{name}</span>
                <span className="text-muted">{description}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
