import { type ReactNode, useState } from "react";
import type { Position } from "@/api/types";
import { MenuAt, type MenuItem } from "@/components/Menu";
import type { Column } from "./columns";
import { columnMenu, type Shown } from "./menus";
import { ColumnFilter } from "./view/ColumnFilter";
import { withTest } from "./view/view";

/** With no column, the menu of the selected cells. */
type Popup = { at: Position; column?: Column };

/** `ofColumn` adds to the sorting and filtering that every column has. */
type Items = { ofColumn?: (column: Column) => MenuItem[][]; ofCells: () => MenuItem[][] };

type GridMenus = {
  /** For the `Grid`. */
  openers: { onColumnMenu: (column: Column, at: Position) => void; onCellMenu: (at: Position) => void };
  popups: ReactNode;
};

/** The menus of a grid's columns and cells, and the filter that a column's menu opens. */
export function useGridMenus(shown: Shown, focusGrid: () => void, { ofColumn, ofCells }: Items): GridMenus {
  const { source, setView } = shown;
  const [menu, setMenu] = useState<Popup | null>(null);
  const [filter, setFilter] = useState<Required<Popup> | null>(null);
  const groupsOf = ({ at, column }: Popup): MenuItem[][] =>
    column ? [...columnMenu(shown, column, () => setFilter({ at, column })), ...(ofColumn?.(column) ?? [])] : ofCells();
  const closing = (clear: (none: null) => void) => (): void => {
    clear(null);
    focusGrid();
  };
  return {
    openers: { onColumnMenu: (column, at) => setMenu({ at, column }), onCellMenu: (at) => setMenu({ at }) },
    popups: (
      <>
        {menu && (
          <MenuAt
            label={menu.column ? `Column ${menu.column.name}` : "Cells"}
            at={menu.at}
            groups={groupsOf(menu)}
            onClose={closing(setMenu)}
          />
        )}
        {filter && (
          <ColumnFilter
            {...filter}
            source={source}
            onApply={(test) => setView(withTest(source.view, filter.column.name, test))}
            onClose={closing(setFilter)}
          />
        )}
      </>
    ),
  };
}
