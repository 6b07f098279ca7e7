import { Menu, MenuItem, type PredefinedMenuItemOptions, type SubmenuOptions } from "@tauri-apps/api/menu";
import { IS_MAC } from "@/lib/shortcuts";
import { ACTIONS, type ActionId, MENUS } from "./catalogue";
import { isLive, perform, useHandlers } from "./handlers";

type Shown = { item: MenuItem; enabled: boolean };

const native = (...items: PredefinedMenuItemOptions["item"][]): PredefinedMenuItemOptions[] =>
  items.map((item) => ({ item }));

/** macOS expects a first menu for the app itself, and its text fields get these keys only through the menu bar. */
const MAC_APP_MENU: SubmenuOptions = { text: "Rowmill", items: native("Services", "Hide", "HideOthers", "ShowAll") };
const MAC_TEXT_ITEMS = native("Separator", "Cut", "Copy", "Paste", "SelectAll");

/** The menu bar takes its keys before the page sees them, so a plain key such as Tab is left to the page. */
function acceleratorOf(id: ActionId): string | undefined {
  const chord = ACTIONS[id].chords?.[0];
  return chord && /^(Mod\+|F\d)/.test(chord) ? chord.replace("Mod", "CmdOrCtrl") : undefined;
}

/** Shows the system's menu bar. An item is enabled while its action is live, and otherwise lets its keys through. */
export async function showMenuBar(): Promise<void> {
  const shown = new Map<ActionId, Shown>();
  const itemOf = async (id: ActionId): Promise<MenuItem> => {
    const enabled = isLive(id);
    const action = (): unknown => isLive(id) && perform(id);
    const item = await MenuItem.new({ text: ACTIONS[id].title, accelerator: acceleratorOf(id), enabled, action });
    shown.set(id, { item, enabled });
    return item;
  };
  const submenuOf = async ([text, groups]: [string, ActionId[][]]): Promise<SubmenuOptions> => {
    const made = await Promise.all(groups.map((ids) => Promise.all(ids.map(itemOf))));
    const items = made.flatMap((group) => [...native("Separator"), ...group]).slice(1);
    return { text: `&${text}`, items: IS_MAC && text === "Edit" ? [...items, ...MAC_TEXT_ITEMS] : items };
  };
  const submenus = await Promise.all(Object.entries(MENUS).map(submenuOf));
  const menu = await Menu.new({ items: IS_MAC ? [MAC_APP_MENU, ...submenus] : submenus });
  await menu.setAsAppMenu();

  const update = (): void => {
    for (const [id, entry] of shown) {
      if (entry.enabled === isLive(id)) continue;
      entry.enabled = !entry.enabled;
      entry.item.setEnabled(entry.enabled);
    }
  };
  // The focus is on nothing for a moment as it moves, and so are handlers as they are replaced.
  const updateSoon = (): unknown => setTimeout(update);
  useHandlers.subscribe(updateSoon);
  for (const event of ["focusin", "focusout", "selectionchange"]) document.addEventListener(event, updateSoon);
  update();
}
