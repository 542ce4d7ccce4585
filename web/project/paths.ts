// Paths among a project's files have forward slashes, and the top folder is "".

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

const partsOf = (path: string) => path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");

/** Never leaves the top folder. */
export function join(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.flatMap(partsOf)) {
    if (part === "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/");
}

export function relative(folder: string, path: string): string {
  const [from, to] = [partsOf(folder), partsOf(path)];
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return [...from.map(() => ".."), ...to].join("/");
}

/** Gives a path if it is not taken, or else the first numbered one that is not, from 2 on. */
export function firstFree(
  path: string,
  numbered: (number: number) => string,
  isTaken: (path: string) => boolean,
): string {
  let free = path;
  for (let number = 2; isTaken(free); number++) free = numbered(number);
  return free;
}
