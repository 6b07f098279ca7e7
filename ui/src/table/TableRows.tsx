import { type ReactNode, useMemo, useRef, useState } from "react";
import { useCommand } from "@/api/queries";
import type { Position, RowWindow } from "@/api/types";
import { MenuAt, type MenuItem } from "@/components/Menu";
import { useAnalysis } from "@/workflow/analysis";
import { answererOf, type Column, columnsOf } from "./columns";
import { Grid, type Selection, type Ticks } from "./grid/Grid";
import { cellMenu, columnMenu, type Shown } from "./menus";
import { RowInspector } from "./RowInspector";
import { isCurrent } from "./rows";
import { ColumnFilter } from "./view/ColumnFilter";
import { withTest } from "./view/view";

type Props = {
  title: string;
  shown: Shown;
  whole: RowWindow;
  ticks: Ticks | undefined;
  onSelection: (selection: Selection) => void;
};

/** With no column, the menu of the selected cells. */
type Popup = { at: Position; column?: Column };

const NO_PROFILES: never[] = [];

/** The grid of a table, with its menus and the row that is open beside it. */
export function TableRows({ title, shown, whole, ticks, onSelection }: Props): ReactNode {
  const { source, rows, setView } = shown;
  const container = useRef<HTMLDivElement>(null);
  const [wanted, setPosition] = useState(0);
  const [selection, setSelection] = useState<Selection>({ top: 0, bottom: 0, left: 0, right: 0, column: 0 });
  const [inspecting, setInspecting] = useState(false);
  const [fixing, setFixing] = useState(false);
  const [menu, setMenu] = useState<Popup | null>(null);
  const [filter, setFilter] = useState<Required<Popup> | null>(null);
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
  const groupsOf = ({ at, column }: Popup): MenuItem[][] =>
    column
      ? columnMenu(shown, column, () => setFilter({ at, column }))
      : cellMenu(shown, selection, columns, { open, fix: onFix });
  const dismiss = (): void => {
    setMenu(null);
    focusGrid();
  };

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
        onColumnMenu={(column, at) => setMenu({ at, column })}
        onCellMenu={(at) => setMenu({ at })}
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
      {menu && (
        <MenuAt
          label={menu.column ? `Column ${menu.column.name}` : "Cells"}
          at={menu.at}
          groups={groupsOf(menu)}
          onClose={dismiss}
        />
      )}
      {filter && (
        <ColumnFilter
          {...filter}
          source={source}
          onApply={(test) => setView(withTest(source.view, filter.column.name, test))}
          onClose={() => {
            setFilter(null);
            focusGrid();
          }}
        />
      )}
    </div>
  );
}
