// What tools/warptally/html writes into a page. It is private to the two, and may change freely.

interface PageData {
  writer: string;
  /** The value of --kernel. */
  pattern: string | null;
  /** Of each figure, by its tag. */
  meanings: Record<string, string>;
  /** One, or the old and the new. */
  runs: RunData[];
  diff?: Diff;
}

interface Place {
  file: string;
  line: number;
}

/** As the JSON report has it. */
interface MaybePlace {
  file: string | null;
  line: number | null;
}

interface RunData {
  command: string | null;
  device: string | null;
  is_simulated: boolean;
  is_mixed: boolean;
  processes: number;
  ranks: number;
  warnings: string[];
  kernels: Kernel[];
  findings: Finding[];
  memory: Memory;
  timeline?: Timeline;
  files: FileData[];
}

interface FileData {
  name: string;
  is_in_library: boolean;
  /** All its lines, or else the few that are known. */
  source?: string[];
  lines?: Record<number, string>;
}

/** Samples by reason, the most first. */
type Stalls = [string, number][];

interface Kernel {
  name: string;
  signature: string;
  time_ns: number | null;
  time_share: number | null;
  time_is_estimate: boolean;
  time_has_probes: boolean;
  launches: number;
  counted_launches: number;
  registers: number | null;
  theoretical_occupancy: number | null;
  margin: number | null;
  is_simulated: boolean;
  counts_are_estimates: boolean;
  counts_from: "probes" | "sass" | null;
  instructions: number;
  /** The most of any rank over their mean. */
  imbalance?: number;
  launched_at: Place[];
  unmeasured: { place: Place | null; text: string }[];
  shape?: string;
  is_lesser_shape?: boolean;
  bound: string | null;
  verdict: string | null;
  figures: [section: string, label: string, value: string, unit: string][];
  roofline?: Roofline;
  samples_note?: string;
  /** Absent if the samples are too few. */
  stalls?: Stalls;
  lines: Line[];
}

/** Rates are for a second. */
interface Roofline {
  rate: number | null;
  intensity: number | null;
  percent: number;
  fp32: number | null;
  fp64: number | null;
  dram: number | null;
}

interface Line {
  place: Place | null;
  is_approximate?: boolean;
  margin?: number;
  idle_lanes?: number | null;
  stalls?: Stalls;
  sites: Site[];
}

type Site = Access | Branch | Predicated;

interface AnySite {
  executions: number;
  /** Of inlined calls, the innermost first. */
  chain: Frame[];
}

/** The file is an index, and the column is zero if it is unknown. */
type Frame = [file: number, line: number, column: number, inside?: string | null];

interface Access extends AnySite {
  kind: "memory";
  space: "global" | "shared" | "local" | "constant";
  op: "load" | "store" | "atomic";
  size: number;
  via?: "copy" | "matrix" | "async";
  lanes: number;
  transactions: number;
  ideal: number | null;
  collisions?: number;
  /** As " in `tile`". */
  target?: string;
  warp?: RecordedRequest;
}

/** Null for each lane that was not active. */
type Lanes = (number | null)[];

interface RecordedRequest {
  /** For its cost: at this access, or at one with the same pattern. */
  picked?: "wasteful" | "borrowed";
  /** A multiple of 128, in hex. */
  base: string;
  /** Bytes from the base. With only two, the other lanes go on by the same step. */
  lanes: Lanes;
}

interface Branch extends AnySite {
  kind: "branch";
  divergent: number;
  leaves_loop?: boolean;
  warp?: { ways: Way[]; /** Indices of ways. */ lanes: Lanes };
}

interface Way {
  place: Place | null;
  leaves_loop: boolean;
  returns: boolean;
}

interface Predicated extends AnySite {
  kind: "predicated";
}

interface Finding {
  kind: string;
  kernel: number | null;
  kernel_name: string | null;
  place: Place | null;
  is_approximate: boolean;
  is_error: boolean;
  message: string;
  origin: string;
  evidence: string | null;
  advice: string | null;
  accepted: string | null;
  speedup?: number;
  is_coarse?: boolean;
  estimate?: string;
  caveat?: string | null;
  /** Further lines that the estimate is for. */
  others?: Place[];
}

/** docs/reports.md describes these. */
interface Memory {
  peak_bytes: number | null;
  released_early_bytes: number | null;
  peaks?: {
    as_written: number;
    frees_moved: number | null;
    allocations_moved: number | null;
    is_uncertain: boolean;
  };
  over_time?: {
    capped: boolean;
    until_ns: number;
    points: { time_ns: number; bytes: number; most_bytes: number }[];
  };
  lifetimes?: Lifetime[];
  spans?: Spans | null;
}

interface Lifetime extends MaybePlace {
  column: number | null;
  callers: MaybePlace[];
  allocator: string;
  count: number;
  bytes: number;
  bytes_at_peak: number;
  dead_bytes_at_peak: number | null;
  late_bytes: number | null;
  early_free: string | null;
}

interface Spans {
  count: number;
  capped: boolean;
  steps: number;
  until_ns: number;
  list: Span[];
}

interface Moment extends MaybePlace {
  step: number;
  time_ns: number;
}

interface Span extends MaybePlace {
  allocator: string;
  bytes: number;
  allocated: Moment;
  first_use: Moment | null;
  last_use: Moment | null;
  rest: { from: Moment; to: Moment } | null;
  released_early: Moment | null;
  freed: Moment | null;
  uses_are_known: boolean;
  doubt: string | null;
  first_use_is_presumed: boolean;
  last_use_is_presumed: boolean;
}

interface Timeline {
  activity: string | null;
  cap: string | null;
  /** Processes. */
  left_out: number;
  processes: { name: string; is_cut: boolean; until_ns: number | null; tracks: Track[] }[];
  topics: Topic[];
}

type TimedEvent = [start: number, duration: number, topic: number, amount: number];

interface Track {
  name: string;
  events: TimedEvent[];
}

interface Topic {
  kind: string;
  name: string;
  has_probes: boolean;
  /** Later ones were not recorded. */
  is_sample: boolean;
  place: Place | null;
}

type Tone = "better" | "worse" | "same" | "other";

interface Change {
  section: string | null;
  label: string;
  old: string;
  new: string;
  change: string;
  tone: Tone;
}

/** Each pair is of the old run and the new. */
interface Diff {
  paths: string[];
  notes: string[];
  program: Change[];
  fates: { label: string; tone: Tone; findings: (number | null)[] }[];
  sections: Section[];
}

/** Two kernels, one that has no partner, or host code. */
interface Section {
  kernels: (number | null)[];
  pair?: {
    time: Change;
    changes: Change[];
    notes: string[];
    compares_lines: boolean;
    lines: LineChange[];
  };
  rows: AlignedRow[];
}

interface LineChange {
  places: (Place | null)[];
  label: string;
  tone: Tone;
  is_side_effect: boolean;
  changes: Change[];
}

interface AlignedRow {
  places: (Place | null)[];
  /** The partner of a line that has a row to itself. */
  moved?: Place;
  is_same: boolean;
}
