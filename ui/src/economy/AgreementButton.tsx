import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CascadeReport, ClassAgreement } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Status } from "@/components/Status";
import { count, percent } from "@/lib/format";

const FIGURES: Record<string, (one: ClassAgreement) => ReactNode> = {
  "Cheap stage": ({ cheap }) => count(cheap),
  "Strong model": ({ strong }) => count(strong),
  "Agreed when checked": ({ agreed, checked }) =>
    checked > 0 ? `${count(agreed)} of ${count(checked)}` : "none checked",
  Agreement: ({ agreement, isWeak }) => {
    if (agreement === null) return "unknown";
    const word = `about ${percent(agreement)}`;
    return isWeak ? <Status icon={TriangleAlert} tone="warn" word={word} /> : word;
  },
};

/** Opens what a cascade came to, class by class. */
export function AgreementButton({ label, report }: { label: string; report: CascadeReport }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setIsOpen(true)}>{label}</Button>
      {isOpen && (
        <Dialog wide title="Agreement with the strong model" onClose={() => setIsOpen(false)}>
          <p className="select-text">{report.summary}</p>
          {report.classes.length > 0 && <Classes classes={report.classes} />}
        </Dialog>
      )}
    </>
  );
}

function Classes({ classes }: { classes: ClassAgreement[] }): ReactNode {
  return (
    <>
      <p className="my-3 text-muted">
        The target is for the table as a whole, and a class marked as short of it may have lost rows to others. Where
        few rows were checked, the figure is rough.
      </p>
      <table aria-label="Agreement by class" className="w-full border select-text">
        <thead className="bg-sunken text-muted">
          <tr className="align-bottom *:px-3 *:py-1.5 *:font-medium">
            <th className="w-2/5 text-left">Class</th>
            {Object.keys(FIGURES).map((name) => (
              <th key={name} className="text-right">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {classes.map((one) => (
            <tr key={one.name} className="border-t *:px-3 *:py-1.5">
              <td className="wrap-anywhere">{one.name}</td>
              {Object.entries(FIGURES).map(([name, figure]) => (
                <td key={name} className="text-right whitespace-nowrap tabular-nums">
                  {figure(one)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
