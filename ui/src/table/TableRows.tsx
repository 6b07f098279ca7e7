import { type ReactNode, useMemo, useRef, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RowWindow } from "@/api/types";
import { useAnalysis } from "@/workflow/analysis";
import { answererOf, columnsOf } from "./columns";
import { Grid, type Selection, type Ticks } from "./grid/Grid";
import { cellMenu, type Shown } from "./menus";
import { RowInspector } from "./RowInspector";
import { isCurrent } from "./rows";
import { useGridMenus } from "./useGridMenus";

type Props = {
  title: string;
  shown: Shown;
  whole: RowWindow;
  ticks: Ticks | undefined;
  onSelection: (selection: Selection) => void;
};

const NO_PROFILES: never[] = [];

/** The grid of a table, with its menus and the row that is open beside it. */
export function TableRows({ title, shown, whole, ticks, onSelection }: Props): ReactNode {
  const { source, rows } = shown;
  const container = useRef<HTMLDivElement>(null);
  const [wanted, setPosition] = useState(0);
  const [selection, setSelection] = useState<Selection>({ top: 0, bottom: 0, left: 0, right: 0, column: 0 });
  const [inspecting, setInspecting] = useState(false);
  const [fixing, setFixing] = useState(false);
  const profiles = useCommand("profile_columns", { table: source.table }).data ?? NO_PROFILES;
  const columns = useMemo(() => columnsOf(whole.columns, source.table.node), [whole.columns, source.table.node]);
  const position = Math.min(wanted, rows - 1);
  const answerer = answererOf(columns, selection.column);
  const asks = useAnalysis((state) => Boolean(state.outline?.nodes[answerer]?.runOn));

  const focusGrid = (): void => container.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
  const open = (): void => setInspecting(true);
  const close = (): void => {
    setInspecting(false);
    setFixing(false);
    focusGrid();
  };
  const fix = (): void => {
    setInspecting(true);
    setFixing(true);
  };
  const onFix = asks && isCurrent(source.table) ? fix : undefined;
  const menus = useGridMenus(shown, focusGrid, {
    ofCells: () => cellMenu(shown, selection, columns, { open, fix: onFix }),
  });

  return (
    <div ref={container} className="flex min-h-0 flex-1">
      <Grid
        label={`Rows of ${title}`}
        source={source}
        rowCount={rows}
        columns={columns}
        sample={whole.rows}
        profiles={profiles}
        ticks={ticks}
        position={position}
        onPosition={(next) => {
          setPosition(next);
          setFixing(false);
        }}
        onSelection={(next) => {
          setSelection(next);
          onSelection(next);
        }}
        onOpen={open}
        onFix={onFix}
        onEscape={inspecting ? close : undefined}
        {...menus.openers}
      />
      {inspecting && (
        <RowInspector
          source={source}
          position={position}
          columns={columns}
          answerer={answerer}
          fixing={fixing}
          onFixing={(next) => {
            setFixing(next);
            if (!next) focusGrid();
          }}
          onClose={close}
        />
      )}
      {menus.popups}
    </div>
  );
}
