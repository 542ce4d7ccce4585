// Moves files between the disk and a page, as a user does: with the file picker, by a drop or by a download.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";

const isChromium = (page) => page.context().browser().browserType().name() === "chromium";
const isFolder = (path) => statSync(path).isDirectory();

/** WebDriver can neither pick a folder nor drop, so outside Chromium the files are made in the page, named as a picked folder's are. */
function transferOf(page, paths) {
  const files = paths.flatMap((top) =>
    (isFolder(top) ? readdirSync(top, { recursive: true }).map((path) => join(top, path)) : [top])
      .filter((path) => !isFolder(path))
      .map((path) => [basename(path), relative(dirname(top), path), readFileSync(path, "base64")]),
  );
  return page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, value, content] of files) {
      const file = new File([Uint8Array.fromBase64(content)], name);
      transfer.items.add(Object.defineProperty(file, "webkitRelativePath", { value }));
    }
    return transfer;
  }, files);
}

export async function choose(chooser, paths) {
  const page = chooser.page();
  if (isChromium(page) || ![paths].flat().some(isFolder)) return chooser.setFiles(paths);
  await chooser.element().evaluate(
    (input, { files }) => {
      input.files = files;
      input.dispatchEvent(new Event("change"));
    },
    await transferOf(page, [paths].flat()),
  );
}

/** In Chromium this is a real drop, so that the page walks folders as it does for a user. */
export async function drop(page, paths) {
  if (!isChromium(page)) {
    const transfer = await transferOf(page, paths);
    return transfer.evaluate(({ files, types }) => {
      dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files, types, items: [] } }));
    });
  }
  const session = await page.context().newCDPSession(page);
  const event = { x: 400, y: 300, data: { items: [], files: paths, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, ...event });
}

/** Gives the name and content of what a button downloads. WebDriver does not report a blob's download, so outside Chromium the blob itself is read. */
export async function downloadBy(button) {
  const page = button.page();
  if (isChromium(page)) {
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
  const made = await page.evaluateHandle(() => {
    const [{ promise, resolve }, create] = [Promise.withResolvers(), URL.createObjectURL];
    URL.createObjectURL = (blob) => {
      resolve(blob.bytes());
      return create(blob);
    };
    return { promise };
  });
  await button.click();
  const content = await made.evaluate(async ({ promise }) => (await promise).toBase64());
  return { name: "download.zip", bytes: Buffer.from(content, "base64") };
}
