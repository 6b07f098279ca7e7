import { Pin, Plus, X } from "lucide-react";
import type { ClipboardEvent, ReactNode } from "react";
import { call } from "@/api/commands";
import type { Node, RowId, TableRef } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button, IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { TextArea } from "@/components/inputs";
import { plural } from "@/lib/format";
import { asText, type JsonObject, sameJson } from "@/lib/json";
import { range } from "@/lib/numbers";
import { parseTsv } from "@/lib/tsv";
import { edit } from "@/workflow/document";
import { updateNode } from "@/workflow/nodes";
import { useColumnsAt } from "@/workflow/ports";
import { useReadFirst } from "./useReadFirst";

type Props = { node: Node; input: TableRef; ticked: RowId[]; onAdded: () => void };

/** The rows that a node keeps for its tests: copies of input rows, or typed ones. */
export function PinnedRows({ node, input, ticked, onAdded }: Props): ReactNode {
  const rows = node.pinned ?? [];
  const names = useReadFirst(node, useColumnsAt(input)).map(({ name }) => name);

  const change = (changed: (rows: JsonObject[]) => JsonObject[], stroke?: string): void =>
    edit(
      (workflow) =>
        updateNode(workflow, node.id, (old) => {
          const pinned = changed(old.pinned ?? []);
          return { ...old, pinned: pinned.length > 0 ? pinned : undefined };
        }),
      stroke,
    );
  const add = (changed: (rows: JsonObject[]) => JsonObject[]): void => {
    change(changed);
    onAdded();
  };
  const pin = async (): Promise<void> => {
    const copies = await call("rows_to_pin", { table: input, rows: ticked });
    add((old) => [...old, ...copies.filter((copy) => !old.some((row) => sameJson(row, copy)))]);
  };
  /** Writes `block` with its corner at a cell, adding the rows that it needs. */
  const write = (line: number, column: number, block: string[][]): void => {
    const cellsFor = (row: number): JsonObject =>
      Object.fromEntries(
        names.slice(column).flatMap((name, offset) => {
          const text = block[row - line]?.[offset];
          return text === undefined ? [] : [[name, text]];
        }),
      );
    change(
      (old) => range(0, Math.max(old.length, line + block.length)).map((row) => ({ ...old[row], ...cellsFor(row) })),
      `pinned ${node.id} ${line} ${column}`,
    );
  };
  const paste = (event: ClipboardEvent, line: number, column: number): void => {
    const text = event.clipboardData.getData("text/plain");
    // Lines with no tab between them are more likely one cell's text.
    if (!text.includes("\t")) return;
    event.preventDefault();
    write(line, column, parseTsv(text));
  };

  return (
    <section aria-label="Pinned rows" className="flex h-full flex-col">
      <PaneBar title="Pinned rows">
        <Spacer />
        <Button disabled={ticked.length === 0} onClick={pin}>
          <Pin />
          Pin {plural(ticked.length, "ticked row")}
        </Button>
        <Button disabled={names.length === 0} onClick={() => add((old) => [...old, {}])}>
          <Plus />
          Type a row
        </Button>
      </PaneBar>
      {rows.length === 0 ? (
        <EmptyState
          title="No pinned rows"
          hint="Pin or type the cases that matter. They stay when the file changes, and a test of them runs nothing upstream."
        />
      ) : (
        <div className="min-h-0 flex-1 overflow-auto">
          <table className="w-full border-separate border-spacing-0">
            <thead className="sticky top-0 bg-sunken text-left">
              <tr className="h-8 *:border-r *:border-b *:px-2.5">
                <th className="w-0">
                  <span className="sr-only">Remove</span>
                </th>
                {names.map((name) => (
                  <th key={name} className="min-w-36 font-semibold whitespace-nowrap">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {range(0, rows.length).map((line) => (
                <tr key={line} className="align-top *:border-r *:border-b *:p-0">
                  <td>
                    <IconButton
                      icon={X}
                      label={`Remove pinned row ${line + 1}`}
                      onClick={() => change((old) => old.toSpliced(line, 1))}
                    />
                  </td>
                  {names.map((name, column) => (
                    <td key={name}>
                      <TextArea
                        label={`${name} of pinned row ${line + 1}`}
                        rows={1}
                        className="control-cell block resize-none overflow-hidden py-1.5 whitespace-pre focus:h-24 focus:min-w-64 focus:overflow-auto focus:whitespace-pre-wrap"
                        value={asText(rows[line]?.[name])}
                        onChange={(text) => write(line, column, [[text]])}
                        onPaste={(event) => paste(event, line, column)}
                      />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
