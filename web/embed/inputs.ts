import { type Block, blocksOf, namesListedOn } from "./code-blocks.ts";

/** All that an element says about its plan, as plain data. An attribute that is absent is empty. */
export interface Inputs {
  /** What its files come from. */
  files: { src: string; state: string; listed: string[]; blocks: Block[] };
  /** How they are planned. */
  options: { before: string; vars: string; modules: string; mirror: string };
}

export function inputsOf(host: Element): Inputs {
  const read = (name: string) => host.getAttribute(name) ?? "";
  return {
    files: { src: read("src"), state: read("state"), listed: namesListedOn(host), blocks: blocksOf(host) },
    options: { before: read("before"), vars: read("vars"), modules: read("modules"), mirror: read("mirror") },
  };
}

/** The page's author has to mend this, so trying again is of no use. */
export class InvalidEmbed extends Error {}
