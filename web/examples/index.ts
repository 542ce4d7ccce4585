// Each example is a folder. Its state, if it has one, was written by OpenTofu; for AWS, against moto.
import type { Files } from "../client/connection.ts";
import { newProject, type Project } from "../project/project.ts";
import { defaultSettings } from "../project/settings.ts";

export interface Example {
  id: string;
  title: string;
  /** What to notice, and what to try. */
  about: string;
  targets?: string[];
}

export const examples: [Example, ...Example[]] = [
  {
    id: "web-tier",
    title: "An AWS web tier with cloud-init",
    about:
      "One changed port replaces the launch configuration, and its gzipped boot script shows as a diff. Set app_port back to 8080, and the plan follows.",
  },
  {
    id: "pruned-outputs",
    title: "Outputs follow the configuration",
    about:
      "A deleted or renamed output is pruned, even when nothing else changes. Simulate a refresh, and it leaves the state.",
  },
  {
    id: "escaped-template",
    title: "Unchanged inputs change nothing",
    about:
      "The template is read while planning, so after an apply there are no changes. Take a $ out of it to see the error.",
  },
  {
    id: "boot-script",
    title: "You read the text, not its hash",
    about: "The provider keeps only a hash of the boot script. The plan shows the line of boot.sh.tpl that was edited.",
  },
  {
    id: "same-bytes",
    title: "What you saw is what is applied",
    about:
      "Preview and apply share one evaluator. Simulate the apply: the state holds this text, and the next plan is empty.",
  },
  {
    id: "applies-once",
    title: "A plan applies once",
    about: "Simulate this targeted apply. One object then exists, and the same plan comes out empty.",
    targets: ["terraform_data.database"],
  },
  {
    id: "count-or-for-each",
    title: "count against for_each",
    about:
      "One name left the front of a list. With count, that replaces everyone after it; with for_each, it destroys one object.",
  },
  {
    id: "moved",
    title: "A refactor with moved",
    about: "A resource went into a module. Delete the moved block to see what it prevents.",
  },
];

export function projectOfExample({ id, targets = [] }: Example, files: Files): Project {
  return newProject(id, files, { settings: { ...defaultSettings, targets }, example: id, isUntouched: true });
}
