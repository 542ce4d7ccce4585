// Installs the package as users do, in folders outside the checkout.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { projectRoot } from "../../scripts/commands.ts";

// Settings that npm passes to its scripts would point the inner npm at this checkout, and NODE_ENV would decide
// which of the package's entries a dev server takes.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|config_(local_)?prefix)|^FORCE_COLOR|^NODE_ENV$/i.test(name),
);
const env = {
  ...Object.fromEntries(inherited),
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  NO_UPDATE_NOTIFIER: "1",
  npm_config_update_notifier: "false",
  BROWSER: "none",
};

export const run = (command, cwd) =>
  execSync(command, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** Gives the tests of a file a scratch folder with the tarball in it. */
export function packOnce() {
  const packed = { scratch: "", tarball: "" };
  test.describe.configure({ mode: "default" });
  test.beforeAll(() => {
    packed.scratch = realpathSync(mkdtempSync(join(tmpdir(), "planlens-")));
    const name = run(`npm pack --silent --ignore-scripts --pack-destination "${packed.scratch}"`, projectRoot);
    packed.tarball = join(packed.scratch, name.trim());
  });
  test.afterAll(() => rmSync(packed.scratch, { recursive: true }));
  return packed;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs a dev server that is installed in a folder, on loopback, for as long as it is used. */
export async function withDevServer(command, folder, base, use) {
  const port = await freePort();
  const [program, ...args] = command.split(" ");
  const server = spawn(
    process.execPath,
    [join(folder, "node_modules/.bin", program), ...args, "--host", "127.0.0.1", "--port", String(port)],
    { cwd: folder, env, stdio: ["pipe", "ignore", "inherit"] },
  );
  const ended = once(server, "exit");
  const url = `http://127.0.0.1:${port}${base}`;
  try {
    const answers = () =>
      fetch(url, { headers: { accept: "text/html" } }).then(
        ({ ok }) => ok,
        () => false,
      );
    await expect.poll(answers, { timeout: 300_000 }).toBe(true);
    await use(url);
  } finally {
    server.kill();
    await ended;
  }
}
