import { useVirtualizer } from "@tanstack/react-virtual";
import { Plus, X } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { classes } from "@/lib/classes";
import { asText } from "@/lib/json";
import { range } from "@/lib/numbers";
import { parseTsv } from "@/lib/tsv";
import { useDraft } from "@/lib/useDraft";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { toRows, toSheet, withoutColumn, write } from "./sheet";

const LINE_HEIGHT = 33;
const STEPS: Record<string, number> = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

export function RowsWidget(props: WidgetProps): ReactNode {
  const [sheet, setSheet] = useDraft(props.value, props.onChange, toSheet, toRows);
  const scroller = useRef<HTMLDivElement>(null);
  const columns = range(0, sheet[0]?.length ?? 0);
  const lines = useVirtualizer({
    count: sheet.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 5,
  });

  const paste = (event: ClipboardEvent, line: number, column: number): void => {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    setSheet(write(sheet, line, column, parseTsv(text)));
  };
  // As in a spreadsheet, where Enter on the last row also starts another.
  const moveByKey = (event: KeyboardEvent, line: number, column: number): void => {
    const step = STEPS[event.key];
    if (!step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.key === "Enter" && line === sheet.length - 1)
      flushSync(() => setSheet(write(sheet, line + 1, 0, [[""]])));
    scroller.current?.querySelector<HTMLInputElement>(`[data-cell="${line + step},${column}"]`)?.focus();
  };
  const adders = (
    <>
      <Button variant="link" onClick={() => setSheet(write(sheet, sheet.length, 0, [[""]]))}>
        <Plus />
        Add row
      </Button>
      <Button variant="link" onClick={() => setSheet(write(sheet, 0, columns.length, [[""]]))}>
        <Plus />
        Add column
      </Button>
    </>
  );

  return (
    <SettingField
      of={props}
      aside={adders}
      hint="Type, or paste cells from a spreadsheet. The first line names the columns."
    >
      <div ref={scroller} className="max-h-[60vh] overflow-auto rounded-md border border-edge">
        <div className="relative" style={{ height: lines.getTotalSize() - 1, minWidth: 120 * columns.length }}>
          {lines.getVirtualItems().map(({ index: line, start }) => (
            <div
              key={line}
              className={classes(
                "absolute inset-x-0 flex items-center",
                line === 0 ? "bg-sunken font-semibold" : "-mt-px border-t",
              )}
              style={{ top: start }}
            >
              {columns.map((column) => (
                <div key={column} className="flex min-w-0 flex-1 items-center border-r">
                  <TextInput
                    label={line === 0 ? `Name of column ${column + 1}` : `Row ${line}, column ${column + 1}`}
                    placeholder={line === 0 ? "Column name" : undefined}
                    className="control-cell"
                    value={asText(sheet[line]?.[column])}
                    onChange={(text) => setSheet(write(sheet, line, column, [[text]]))}
                    data-cell={`${line},${column}`}
                    onKeyDown={(event) => moveByKey(event, line, column)}
                    onPaste={(event) => paste(event, line, column)}
                  />
                  {line === 0 && columns.length > 1 && (
                    <IconButton
                      icon={X}
                      label={`Remove column ${column + 1}`}
                      onClick={() => setSheet(withoutColumn(sheet, column))}
                    />
                  )}
                </div>
              ))}
              <div className="w-7.5 shrink-0">
                {line > 0 && (
                  <IconButton
                    icon={X}
                    label={`Remove row ${line}`}
                    onClick={() => setSheet(sheet.toSpliced(line, 1))}
                  />
                )}
              </div>
            </div>
          ))}
        </div>
      </div>
    </SettingField>
  );
}
