// Generated from the Go types by `npm run generate`. Do not edit.

export interface Calls {
  causes: { params: None; result: Causes | null };
  complete: { params: Cursor; result: Completions | null };
  console: { params: ConsoleParams; result: Product };
  detail: { params: DetailParams; result: Detail | null };
  forget: { params: None; result: None };
  format: { params: FormatParams; result: Product };
  graph: { params: None; result: Graph | null };
  hints: { params: None; result: Hint[] };
  hover: { params: Cursor; result: Hover | null };
  inspect: { params: InspectParams; result: Outcome };
  outputs: { params: None; result: Output[] };
  plan: { params: PlanParams; result: Outcome };
  preview: { params: PlanParams; result: Outcome };
  prior: { params: None; result: Overview | null };
  review: { params: ReviewParams; result: ReviewOutcome };
  roots: { params: RootsParams; result: Inputs[] };
  screen: { params: None; result: Screening };
  simulate: { params: PlanParams; result: Product };
  sniff: { params: SniffParams; result: Record<string, FileKind> };
  template: { params: DetailParams; result: Template | null };
  templates: { params: None; result: TemplateRow[] };
  whole: { params: PlanParams; result: Outcome };
}

export type Absent = {
  version: string;
  isSubmodule?: boolean;
  reason: string;
};

export type Action = "create" | "delete" | "forget" | "forget-create" | "invoke" | "no-op" | "read" | "replace" | "update" | "update-or-replace";

export type Assumption = {
  summary: string;
  detail: string;
};

export type Cause = {
  headline: string;
  origins?: Step[];
  rows: string[];
};

export type Causes = {
  groups?: Cause[];
  hints?: Hint[];
};

export type Check = {
  address: string;
  status: string;
  failures?: string[];
};

export type Completion = {
  label: string;
  kind: string;
  detail?: string;
};

export type Completions = {
  from: number;
  items?: Completion[];
};

export type ConsoleParams = {
  module: string;
  expression: string;
};

export type Counts = {
  create: number;
  update: number;
  replace: number;
  delete: number;
  updateOrReplace: number;
  mayChange: number;
  read: number;
  forget: number;
  forgetThenCreate: number;
  invoke: number;
  unchanged: number;
  unchecked: number;
  move: number;
  import: number;
  follow: number;
  outputs: number;
};

export type Cursor = {
  file: string;
  offset: number;
};

export type DataSource = {
  id: string;
  address: string;
  from: string;
  phrase: string;
};

export type Detail = {
  id: string;
  declaration?: string;
  place?: Place;
  notes?: string[];
  attributes?: Node[];
  traces?: Trace[];
};

export type DetailParams = {
  id: string;
  prior?: boolean;
};

export type Diagnostic = {
  severity: string;
  summary: string;
  detail: string;
  range?: Range;
  snippet?: Snippet;
  fix?: Fix;
  within?: Diagnostic[];
};

export type Edit = {
  address: string;
  reason: string;
  place?: Place;
  destructive?: boolean;
  differences?: string[];
};

export type Fetching = {
  shards?: Record<string, string>;
  fetched?: boolean;
  mirror?: Mirror;
};

export type FileKind = "artifact" | "pack" | "plan" | "state" | "values";

export type Fix = {
  range: Range;
  replacement: string;
};

export type FormatParams = {
  file: string;
};

export type Graph = {
  nodes?: GraphNode[];
};

export type GraphNode = {
  address: string;
  module?: string;
  rows?: string[];
  needs?: number[];
};

export type Hint = {
  message: string;
  rows: string[];
  moved: string;
};

export type Hover = {
  start: number;
  end: number;
  values?: HoverValue[];
};

export type HoverValue = {
  instance?: string;
  text: string;
};

export type Inputs = {
  root: string;
  environment?: string;
  workspace?: string;
  varFiles?: string[];
  vars?: Record<string, string>;
};

export type InspectParams = Fetching & {
  file: string;
  showSensitive?: boolean;
  isWhole?: boolean;
};

export type Kind = "plan" | "preview" | "state";

export type Limits = {
  templates?: string;
  causes?: string;
  graph?: string;
};

export type Line = {
  action: Action;
  old?: number;
  new?: number;
  text?: Text;
  folded?: boolean;
};

export type Mirror = {
  fetched: Record<string, string>;
  failed: Record<string, string>;
};

export type MissingModule = {
  name: string;
  folder: string;
  subdir: string;
};

export type Mode = "destroy" | "normal" | "refresh-only";

export type Node = {
  name?: string;
  shape: Shape;
  action: Action;
  before?: Text;
  after?: Text;
  lines?: Line[];
  children?: Node[];
  encoding?: string[];
  forces?: Action;
  notes?: string[];
  folded?: boolean;
};

export type None = Record<string, never>;

export type Options = {
  /** `root` is the root module's folder among the files. */
  root?: string;
  /** `cwd` is the absolute path that path.cwd and abspath return for that folder. */
  cwd?: string;
  /** `workspace` is terraform.workspace. It also picks the state under terraform.tfstate.d. */
  workspace?: string;
  /** `mode` is what the plan sets out to do. It is a normal plan if this is left out. */
  mode?: Mode;
  /** `varFiles` are relative to the root module, and are applied in order. */
  varFiles?: string[];
  /** `vars` are read as -var reads them, and win over the variable files. */
  vars?: Record<string, string>;
  /** `unknownVars` takes a required variable that is not set as not known. */
  unknownVars?: boolean;
  /** `targets` are the addresses to plan, with what they need. */
  targets?: string[];
  /** `excludes` are the addresses to leave out, with what needs them. */
  excludes?: string[];
  /** `replace` has the addresses of instances to replace even if they are unchanged. */
  replace?: string[];
  /** `sampleAccount` uses samples for the AWS account and its zones. */
  sampleAccount?: boolean;
  /** `overrides` are files like planlens.tfmock.hcl, relative to the root module and applied in order. */
  overrides?: string[];
  /** `remoteStates` has, by a data source's address, the file with another root's state or its `output -json`, relative to the root module. */
  remoteStates?: Record<string, string>;
  /** `modules` has, by a remote module's source, the folder to use for it, relative to the root module. */
  modules?: Record<string, string>;
  /** `env` is all that get_env sees in a Terragrunt unit. */
  env?: Record<string, string>;
  /** `features` are the values of a Terragrunt unit's feature flags. */
  features?: Record<string, string>;
  /** `unit` names the unit to preview, if Root is a Terragrunt stack. Within nested stacks the names are joined by slashes. */
  unit?: string;
};

export const optionTable = {
  root: { type: "string", flag: "" },
  cwd: { type: "string", flag: "" },
  workspace: { type: "string", flag: "" },
  mode: { type: "Mode", flag: "" },
  varFiles: { type: "string[]", flag: "" },
  vars: { type: "Record<string, string>", flag: "" },
  unknownVars: { type: "boolean", flag: "unknown-vars" },
  targets: { type: "string[]", flag: "target" },
  excludes: { type: "string[]", flag: "exclude" },
  replace: { type: "string[]", flag: "replace" },
  sampleAccount: { type: "boolean", flag: "sample-account" },
  overrides: { type: "string[]", flag: "overrides" },
  remoteStates: { type: "Record<string, string>", flag: "remote-state" },
  modules: { type: "Record<string, string>", flag: "module" },
  env: { type: "Record<string, string>", flag: "env" },
  features: { type: "Record<string, string>", flag: "feature" },
  unit: { type: "string", flag: "unit" },
} as const;

export type Outcome = {
  overview?: Overview;
  diagnostics?: Diagnostic[];
  missingShards?: string[];
  missingFromMirror?: string[];
  plan?: unknown;
  whole?: Whole;
  missingVariables?: Variable[];
  missingModules?: MissingModule[];
  modules?: string[];
  isPastLimit?: boolean;
};

export type Output = {
  id: string;
  name: string;
  action: Action;
  renamedFrom?: string;
  renamedTo?: string;
  mayChange?: boolean;
  before?: Text;
  after?: Text;
};

export type Overview = {
  kind: Kind;
  headline: string;
  notes?: string[];
  incomplete?: boolean;
  hasChanges?: boolean;
  counts: Counts;
  undecided?: Undecided[];
  edits?: Edit[];
  untouched?: Undecided[];
  rows?: Row[];
  drift?: Row[];
  outputs?: Output[];
  data?: DataSource[];
  unreadable?: Unreadable[];
  checks?: Check[];
  providers?: Provider[];
  limits?: Limits;
};

export type PageLine = {
  depth?: number;
  symbol?: string;
  text?: Text;
};

export type PageRow = {
  roots: number[];
  counts: string[];
  also?: string;
};

export type PageSection = {
  title: string;
  roots: number[];
  caveat?: string;
  listings?: PageLine[][];
  sentences?: string[];
  diagnostics?: Diagnostic[];
};

export type Place = {
  file: string;
  line: number;
  column: number;
};

export type PlanParams = Options & Revisions & Fetching & {
  base?: string;
  reviewed?: Sides;
  state?: string;
  packs?: string[];
  variables?: VariableSource[];
  showSensitive?: boolean;
  limits?: number;
  suppliedModules?: string;
};

export type Position = {
  line: number;
  column: number;
  byte: number;
};

export type Product = {
  text: string;
  diagnostics?: Diagnostic[];
  missingShards?: string[];
  missingFromMirror?: string[];
};

export type Provider = {
  name: string;
  grade: string;
  origin?: string;
  phrase: string;
};

export type Range = {
  filename: string;
  start: Position;
  end: Position;
};

export type Review = {
  base?: string;
  headline: string;
  hasChanges?: boolean;
  destructive?: boolean;
  hasNewError?: boolean;
  edits?: Edit[];
  diagnostics?: Diagnostic[];
  roots: ReviewedRoot[];
  unread?: string[];
  otherFiles?: string[];
};

export type ReviewOutcome = {
  markdown?: string;
  diagnostics?: Diagnostic[];
  missingShards?: string[];
  missingFromMirror?: string[];
  document?: unknown;
  view?: Review;
  page?: ReviewPage;
  sides?: Sides[];
  notFound?: string[];
};

export type ReviewPage = {
  review: Review;
  headings: string[];
  table?: PageRow[];
  destroyed?: PageSection[];
  access?: PageSection[];
  changes?: PageSection[];
  background?: PageSection[];
  basis: string;
};

export type ReviewParams = Revisions & Fetching & {
  base?: string;
  cwd?: string;
  all?: boolean;
  summary?: boolean;
  packs?: string[];
  env?: Record<string, string>;
  features?: Record<string, string>;
  suppliedModules?: string;
  assumptions?: Assumption[];
  isForPage?: boolean;
};

export type ReviewedRoot = {
  path: string;
  environment?: string;
  workspace?: string;
  varFiles?: string[];
  why?: string[];
  unknown?: string[];
  renamedFrom?: string;
  status: RootStatus;
  phrase?: string;
  destructive?: boolean;
  hasNewError?: boolean;
  hasChanges?: boolean;
  plan?: Whole;
  diagnostics?: Diagnostic[];
  oldWarnings?: Diagnostic[];
};

export type Revisions = {
  before?: Record<string, string>;
  unstoredBefore?: Unstored;
  unstored?: Unstored;
};

export type Role = "changed" | "escape" | "remark" | "secret" | "unknown" | "unreadable";

export type RootStatus = "added" | "changed" | "errored" | "removed" | "unchanged" | "untouched";

export type RootsParams = {
  files?: Record<string, string>;
  unstored?: Unstored;
};

export type Row = {
  id: string;
  address: string;
  module?: string;
  type: string;
  action: Action;
  phrase?: string;
  mayChange?: boolean;
  unchecked?: boolean;
  follows?: string;
  followers?: string[];
  createFirst?: boolean;
  forces?: string[];
  movedFrom?: string;
  imported?: boolean;
  deposed?: string;
  grade?: string;
  origin?: string;
};

export type Screening = {
  variables?: string[];
  credentials?: string[];
};

export type Shape = "block" | "document" | "list" | "object" | "text" | "value";

export type Sides = {
  before?: Inputs;
  after?: Inputs;
};

export type SniffParams = {
  files: string[];
};

export type Snippet = {
  context: string | null;
  code: string;
  start_line: number;
  highlight_start_offset: number;
  highlight_end_offset: number;
  values: SnippetValue[];
};

export type SnippetValue = {
  traversal: string;
  statement: string;
};

export type Span = {
  text: string;
  role?: Role;
};

export type Step = {
  depth: number;
  subject: string;
  place?: Place;
  before?: Text;
  after?: Text;
  note?: string;
  row?: string;
};

export type Template = {
  row: TemplateRow;
  source?: Line[];
  variables?: Node[];
  result?: Line[];
  diff?: Node;
};

export type TemplateRow = {
  id: string;
  address: string;
  kind: string;
  name?: string;
  place?: Place;
  action: Action;
  holes?: number;
};

export type Text = Span[];

export type Trace = {
  title: string;
  steps?: Step[];
};

export type Undecided = {
  address: string;
  cause: string;
  place?: Place;
  objects?: string[];
};

export type Unreadable = {
  address: string;
  instances: number;
  place?: Place;
  override: string;
};

export type Unstored = {
  links: Record<string, string>;
  absent: Record<string, Absent>;
  unlisted?: string[];
};

export type Variable = {
  name: string;
  type: string;
  description?: string;
  sensitive?: boolean;
};

export type VariableSource = {
  file?: string;
  values?: Record<string, unknown>;
};

export type Whole = {
  overview: Overview;
  details: Record<string, Detail | null>;
  causes: Causes | null;
  templates?: WholeTemplate[];
  variables?: Node[][];
  graph: Graph | null;
};

export type WholeTemplate = {
  template: Template;
  variables?: number[];
};
