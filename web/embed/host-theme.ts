// Sites switch to dark in many ways, and all of them make their text light.

function isLight(color: string): boolean {
  // A canvas reads every notation that a computed colour can have.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return false;
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 3 * 140;
}

export const themeAround = (host: Element) => (isLight(getComputedStyle(host).color) ? "dark" : "light");

/** Calls back whenever the theme may have changed, until the signal is aborted. */
export function watchTheme(onChange: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(onChange);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", onChange, { signal });
  document.addEventListener("transitionend", (event) => event.propertyName === "color" && onChange(), { signal });
}
