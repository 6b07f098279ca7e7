import type { ReactNode } from "react";
import { useDocument } from "@/workflow/document";
import { REQUEST_BOX } from "./actions";
import { updateChat } from "./chat";

const JOBS = [
  "Sort each row by topic, flag the urgent ones, and save a workbook",
  "Pull the company, the date and the amount out of each row's text",
  "Translate the text into French, and summarise it in one line",
];
const CHANGES = [
  "Draft a short, friendly reply to each row",
  "Send the rows that failed to a file of their own",
  "Explain what this workflow does",
];

export function Welcome(): ReactNode {
  const nodes = useDocument((state) => state.history.present.nodes.length);
  const take = (words: string): void => {
    updateChat({ words });
    document.getElementById(REQUEST_BOX)?.focus();
  };
  return (
    <div className="flex flex-col gap-2">
      <p className="font-semibold">{nodes > 1 ? "What should change?" : "What is the job?"}</p>
      <p className="text-muted">
        You see its proposal on the canvas, and nothing changes until you accept.
        {nodes === 0 && " Drop your spreadsheet on the canvas first, so that it knows your columns."}
      </p>
      {(nodes > 1 ? CHANGES : JOBS).map((words) => (
        <button
          key={words}
          type="button"
          className="rounded-lg border px-3 py-2 text-left hover:bg-hover"
          onClick={() => take(words)}
        >
          {words}
        </button>
      ))}
    </div>
  );
}
