import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { performShortcut } from "@/actions/handlers";
import { showMenuBar } from "@/actions/menuBar";
import { keepPaintingWhileDriven } from "@/api/automation";
import { queryClient } from "@/api/queries";
import { beforeClose, onTrayQuit } from "@/api/window";
import { notifyError } from "@/components/toasts";
import { reopenLastWorkflow } from "@/editor/navigation";
import { losesNoWork, mayClose } from "@/editor/quitting";
import { isWithin } from "@/lib/shortcuts";
import { followActivity } from "@/run/activity";
import { App } from "./App";
import "./styles.css";

// Commands reject with sentences fit to show, so an action with no better place for its error lets it rise to here.
window.addEventListener("unhandledrejection", (event) => notifyError(event.reason));
// The web view's own menu offers Back and Reload, so it is kept for text alone.
window.addEventListener("contextmenu", (event) => {
  if (!isWithin(event.target, "input, textarea, .passage, .select-text")) event.preventDefault();
});
window.addEventListener("keydown", performShortcut);
beforeClose(mayClose);
onTrayQuit(losesNoWork);
showMenuBar();
keepPaintingWhileDriven();

const root = createRoot(document.getElementById("root") as HTMLElement);
reopenLastWorkflow().finally(() => {
  followActivity();
  root.render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
});
