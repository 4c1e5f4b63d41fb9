// A static file server on a free local port.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const isolationHeaders = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const contentTypes = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` at the path `base`. Returns its `url`, the paths of all `requests` so far, and `close`.
 * `intercept(path, response)` may change or delay a response, and returns true if it has sent one.
 */
export async function serve(folder, { isolated = false, headers = {}, base = "/", intercept } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    requests.push(path);
    for (const [name, value] of Object.entries({ ...(isolated && isolationHeaders), ...headers })) {
      response.setHeader(name, value);
    }
    if (await intercept?.(path, response)) return;
    const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
    const body = path.startsWith(base) && (await readFile(file).catch(() => false));
    if (!body) response.statusCode = 404;
    else if (!response.hasHeader("Content-Type")) {
      response.setHeader("Content-Type", contentTypes[extname(file)] ?? "application/octet-stream");
    }
    response.end(body || "not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
