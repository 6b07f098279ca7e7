import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { EconomyOffer, Node } from "@/api/types";
import { Button } from "@/components/Button";
import { percent } from "@/lib/format";
import { isObject, withKey } from "@/lib/json";
import { edit } from "@/workflow/document";
import { configure } from "@/workflow/nodes";

/** One economy with what it came to, and a button that switches it on, or off again. */
export function Offer({ node, offer }: { node: Node; offer: EconomyOffer }): ReactNode {
  const { title, setting, value, saving, agreement, method, differences } = offer;
  const economy = isObject(node.config.economy) ? node.config.economy : {};
  const isInUse = JSON.stringify(economy[setting]) === JSON.stringify(value);
  const savesNothing = saving !== null && saving < 0.01;
  const toggle = (): void => {
    const changed = withKey(economy, setting, isInUse ? undefined : value);
    edit((workflow) => configure(workflow, node.id, "economy", Object.keys(changed).length > 0 ? changed : undefined));
  };
  return (
    <li className="flex items-start gap-4 p-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <h3 className="font-semibold wrap-anywhere">{title}</h3>
        <p className="text-xs text-muted">{method}</p>
        {differences.length > 0 && (
          <details className="text-xs">
            <summary className="w-fit text-accent">Answers that changed</summary>
            {[...new Map(differences)].map(([alone, together]) => (
              <p key={alone} className="passage mt-1 bg-sunken wrap-anywhere select-text">
                {`Alone: ${alone}\nTogether: ${together}`}
              </p>
            ))}
          </details>
        )}
      </div>
      <Figure label="saved" text={saving === null ? "unknown" : savesNothing ? "nothing" : percent(saving)} />
      <Figure label="agreement" text={agreement === null ? "not tried" : percent(agreement)} />
      <Button
        className="w-20"
        aria-label={`Use: ${title}`}
        aria-pressed={isInUse}
        disabled={savesNothing && !isInUse}
        onClick={toggle}
      >
        {isInUse && <Check />}
        {isInUse ? "In use" : "Use"}
      </Button>
    </li>
  );
}

function Figure({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <p className="w-18 shrink-0 text-right">
      <span className="block text-[15px] font-semibold tabular-nums">{text}</span>{" "}
      <span className="text-xs text-muted">{label}</span>
    </p>
  );
}
