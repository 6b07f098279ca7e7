const REPAINT_MS = 500;

/**
 * WebKit's WebDriver takes a screenshot at the next paint. With no graphics card a still page has none, and the
 * request would hang, so a page that is being driven keeps repainting one pixel that cannot be seen.
 */
export function keepPaintingWhileDriven(): void {
  if (!navigator.webdriver) return;
  const pixel = document.body.appendChild(document.createElement("div"));
  pixel.className = "fixed top-0 left-0 size-px";
  setInterval(() => pixel.classList.toggle("bg-surface"), REPAINT_MS);
}
