// Generated from the Go types by `npm run generate`. Do not edit.

export interface Calls {
  preview: { params: PlanParams; result: Outcome };
}

export type Action = "create" | "delete" | "forget" | "no-op" | "read" | "replace" | "update" | "update-or-replace";

export type Check = {
  address: string;
  status: string;
  failures?: string[];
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
  unchanged: number;
  move: number;
  import: number;
  outputs: number;
};

export type DataSource = {
  id: string;
  address: string;
  from: string;
  phrase: string;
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

export type Fix = {
  range: Range;
  replacement: string;
};

export type Kind = "plan" | "preview" | "state";

export type Mode = "destroy" | "normal" | "refresh-only";

export type Outcome = {
  overview?: Overview;
  diagnostics?: Diagnostic[];
  missingShards?: string[];
  plan?: unknown;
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
  rows?: Row[];
  drift?: Row[];
  outputs?: Output[];
  data?: DataSource[];
  unreadable?: Unreadable[];
  checks?: Check[];
  providers?: Provider[];
};

export type Place = {
  file: string;
  line: number;
  column: number;
};

export type PlanParams = {
  root?: string;
  cwd?: string;
  workspace?: string;
  mode?: Mode;
  state?: string;
  packs?: string[];
  variables?: VariableSource[];
  targets?: string[];
  excludes?: string[];
  replace?: string[];
  showSensitive?: boolean;
  fetched?: boolean;
};

export type Position = {
  line: number;
  column: number;
  byte: number;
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

export type Role = "changed" | "escape" | "remark" | "secret" | "unknown" | "unreadable";

export type Row = {
  id: string;
  address: string;
  module?: string;
  type: string;
  action: Action;
  phrase?: string;
  mayChange?: boolean;
  createFirst?: boolean;
  forces?: string[];
  movedFrom?: string;
  imported?: boolean;
  deposed?: string;
  grade?: string;
  origin?: string;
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

export type Text = Span[];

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

export type VariableSource = {
  file?: string;
  values?: Record<string, unknown>;
};
