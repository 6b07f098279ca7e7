import { getCurrentWebview } from "@tauri-apps/api/webview";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect, useEffectEvent, useState } from "react";
import type { Position } from "./types";

/** Holds the window open until `mayClose` has answered. */
export function beforeClose(mayClose: () => Promise<boolean>): void {
  getCurrentWindow().onCloseRequested(async (event) => {
    if (!(await mayClose())) event.preventDefault();
  });
}

/** Closes the window when Quit is chosen in the tray, if `mayQuit` agrees. */
export function onTrayQuit(mayQuit: () => Promise<boolean>): void {
  getCurrentWindow().listen("tray-quit", async () => (await mayQuit()) && closeWindow());
}

export function closeWindow(): Promise<void> {
  return getCurrentWindow().destroy();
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
