// What harness/views/page/ writes into a page. It is private to one version of profsim.

type PageData = RunPage | IndexPage | FailurePage | HuntPage;
type Verdict = 'exact' | 'partial' | 'declined' | 'wrong' | 'unjudged';

interface RunPage {
  kind: 'run';
  title: string;
  run: Run | null; // null for an imported profile, which has no truth
  counters: [name: string, count: number][];
  profiles: Profile[];
  timeline: TimelineData;
}

interface Run {
  about: string;
  source: string;
  profiler: string;
  seed: string;
  intervalNs: number;
  gapsNs: [least: number, most: number] | null; // between two ticks of one thread
  cpuTime: boolean;
  placed: boolean; // some ticks came from the scenario or a sweep, and not from a timer
  settings: string[];
  verdicts: [verdict: Verdict, count: number][];
  violations: [check: string, message: string, firstNs: number][];
}

interface Stacks { functions?: FunctionRow[]; stacks: StackRow[] }

interface Profile extends Stacks {
  title: string;
  isolates: string[];
  atTicks?: Stacks; // as if each tick had given an exact sample
}

// Rows count from 1, and 0 is the root.
type StackRow = [parent: number, name: string, trueSelfNs: number, selfSamples: number, functionIndex?: number];
// One for each function, so names may repeat. The first is the root. What is unknown is '' or 0.
type FunctionRow = [name: string, script: string, line: number, column: number];

// An index into a timeline's `parts`, where there is a T.
type Part<T> = number & { of?: T };
type List<T> = Part<{ rows: Part<T>[]; total: number }>;

interface TimelineData {
  threads: ThreadData[];
  ticks: [number: number, timeNs: number, thread: number, Part<Result>, Part<Machine>?][];
  tickStride: number; // one tick in this many is there
  notableMax: number; // and so are this many of each verdict but exact
  markCount: number; // before thinning
  depthMax: number;
  parts: unknown[];
}

interface ThreadData {
  name: string;
  startNs: number;
  grainNs: number; // 0 if the spans are exact
  lengthsNs: number[];
  stacks: Part<Part<Call>[]>[]; // of each span, outermost first
  marks: [timeNs: number, kind: string, name: string, note: string, lengthNs: number][];
}

interface Call {
  name: string;
  line?: number; // being run
  inlined?: boolean;
  place?: [script: string, line: number, column: number]; // of its definition; a run's samples have none
  gap?: boolean; // it stands for the frames that a timeline leaves out
}

interface Code { start: string; end: string; name: string; optimized: boolean }
interface Word { address: string; value: string; role: string; name: string; frame: number; junk: boolean }
interface Frame { address: string; code: Part<Code>; rule: string; hidden: boolean; interpreted: boolean; calls: List<Call> }
interface Result { verdict: Verdict; calls: List<Call>; incomplete: boolean; reason: string }

interface Machine {
  step: string;
  line: number; // in the scenario, or 0
  corrupted: boolean;
  captured: boolean; // if not, only the registers and the truth are known
  pc: string;
  sp: string;
  fp: string;
  published: Part<{ state: string; tag: string; entryFp: string; exitFp: string; anchor: string[] }>;
  words: List<Word>;
  frames: List<Frame>;
  codes: List<Code>;
  truth: List<Call>;
}

interface IndexPage {
  kind: 'index';
  title: string;
  results: { path: string; reasons: string; page: string | null }[]; // a page for each failure
}

interface FailurePage {
  kind: 'failure';
  title: string;
  reasons: string;
  text: string;
  golden: string; // each is a golden file's text, or empty
  actual: string;
}

interface HuntPage {
  kind: 'hunt';
  title: string;
  summary: string;
  failure: string;
  saved: string; // a path, or empty
  lines: StoryLine[];
}

interface StoryLine {
  mark: 'point' | 'event' | 'deviation' | 'violation' | 'gap';
  timeNs: number;
  thread: string;
  text: string;
  source: string;
}

// Written by docs/build-lessons.sh, into a page that already holds the lesson's text.
interface Lesson {
  kind: 'lesson';
  tick: string; // the one that the text explains, or ''
  controls: [name: string, values: string[]][]; // the first value is the scenario's own
  runs: Record<string, { command: string; page: RunPage | HuntPage }>; // by the values, joined with spaces
}
