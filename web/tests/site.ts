import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const dist = new URL("../../dist/", import.meta.url);
export const subPath = "/some/sub-path/";

// No type for .wasm, as on a plain host.
const types = {
  "": "text/html",
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves the built site below a sub-path on loopback, and notes every request. A page may be a function that answers. */
export async function serveSite(root = dist) {
  const read = (path) => readFile(new URL(`./${path}`, root)).catch(() => undefined);
  const site = { url: "", requests: [], pages: {}, refuses: () => false, close };
  const server = createServer(async (request, response) => {
    const [path, query] = request.url.replace(subPath, "").split("?");
    const isServed = request.method === "GET" && request.url.startsWith(subPath) && !site.refuses(path);
    const body = isServed && (site.pages[path] ?? (await read(path.replace(/(^|\/)$/, "$1index.html"))));
    // Firefox asks for a site's icon by itself.
    if (request.url !== "/favicon.ico")
      site.requests.push({ method: request.method, path, found: Boolean(body) && query === undefined });
    if (typeof body === "function") return body(response);
    response.writeHead(body ? 200 : 404, {
      "access-control-allow-origin": "*",
      "content-type": types[extname(path)] ?? "application/octet-stream",
    });
    response.end(body || "");
  });
  function close() {
    server.closeAllConnections();
    server.close();
  }
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${subPath}`;
  return site;
}
