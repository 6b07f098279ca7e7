import { getCurrentWebview } from "@tauri-apps/api/webview";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect, useEffectEvent, useState } from "react";
import { confirm } from "@/components/ConfirmDialog";
import { messageOf } from "@/lib/errors";
import type { Position } from "./types";

/** Holds the window open until `save` has finished, and asks before closing over its failure. */
export function beforeClose(save: () => Promise<void>): void {
  getCurrentWindow().onCloseRequested(async (event) => {
    try {
      await save();
    } catch (error) {
      const title = "Your last edits are not saved";
      if (!(await confirm({ title, body: messageOf(error), action: "Quit anyway" }))) event.preventDefault();
    }
  });
}

/** Receives files dropped from the desktop, and tells whether some are being held over the window. */
export function useFileDrop(onDrop: (paths: string[], at: Position) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const drop = useEffectEvent(onDrop);
  useEffect(() => {
    const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
      setHovering(payload.type === "enter" || payload.type === "over");
      if (payload.type !== "drop") return;
      // Only Windows reports device pixels here; GTK and AppKit report points, whatever the type says.
      const scale = navigator.userAgent.includes("Windows") ? window.devicePixelRatio : 1;
      drop(payload.paths, payload.position.toLogical(scale));
    });
    return () => void listening.then((unlisten) => unlisten());
  }, []);
  return hovering;
}
