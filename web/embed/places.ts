// Where an embed finds what lies beside it. All follows from the wasm's URL, which every bundler keeps right, whereas
// webpack turns import.meta.url into a path on the machine that builds.

export interface Places {
  playground?: URL;
  mirror?: URL;
  prepared: URL;
}

export function placesOf(host: Element, pageUrl: string, engineUrl: URL, isBundled = false): Places {
  // A bundler renames the wasm, and leaves the rest of dist/ behind.
  const dist =
    !isBundled && engineUrl.pathname.endsWith("/engine/planlens.wasm") ? new URL("../", engineUrl) : undefined;
  function given(attribute: string, asFolder = true): URL | undefined {
    const value = host.getAttribute(attribute);
    if (!value || !URL.canParse(value, pageUrl)) return undefined;
    return new URL(asFolder ? value.replace(/\/?$/, "/") : value, pageUrl);
  }
  return {
    // An empty attribute takes the button away.
    playground: host.hasAttribute("playground") ? given("playground", false) : dist,
    mirror: given("mirror") ?? (dist && new URL("modules/", dist)),
    prepared: given("prepared") ?? new URL("planlens-prepared/", engineUrl),
  };
}
