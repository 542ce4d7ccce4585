import { zip } from "../project/archive.ts";
import { type Project, titleOf } from "../project/project.ts";
import { typedValuesOf } from "../project/sharing.ts";
import { notice, some } from "./notices.ts";
import { findSensitive } from "./sniffing.ts";

export function download(of: Project): void {
  const href = URL.createObjectURL(new Blob([zip(of)], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: `${titleOf(of)}.zip` }).click();
  URL.revokeObjectURL(href);
}

/** This is the user's own copy, so it has everything and waits for no engine. They are told what that includes. */
export async function downloadWhole(of: Project): Promise<void> {
  download(of);
  const files = await findSensitive(of).then(Object.values, () => []);
  const names = [...new Set([...files.flat(), ...typedValuesOf(of)])];
  if (names.length === 0) return;
  notice.value = { text: `The zip has what may be secret: ${some(names)}. To pass it on without, use Share.` };
}
