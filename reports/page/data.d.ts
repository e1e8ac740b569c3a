// What harness/views/page/ writes into a page. It is private to one version of profsim.

type PageData = RunPage | IndexPage | FailurePage | HuntPage;
type Verdict = 'exact' | 'partial' | 'declined' | 'wrong' | 'unjudged';

interface RunPage {
  kind: 'run';
  title: string;
  run: Run | null; // null for an imported log, which has no truth
  counters: [name: string, count: number][];
  profiles: { title: string; functions: FunctionRow[]; stacks: StackRow[] }[];
  timeline: TimelineData;
}

interface Run {
  about: string;
  source: string;
  profiler: string;
  seed: string;
  intervalNs: number;
  settings: string[];
  verdicts: [verdict: Verdict, count: number][];
  violations: [check: string, message: string, firstNs: number][];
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

interface Call { name: string; line?: number; inlined: boolean }
interface Code { start: string; end: string; name: string; optimized: boolean }
interface Word { address: string; value: string; role: string; name: string; frame: number; junk: boolean }
interface Frame { address: string; code: Part<Code>; rule: string; hidden: boolean; calls: List<Call> }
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
  lines: StoryLine[];
}

interface StoryLine {
  mark: 'point' | 'event' | 'deviation' | 'gap';
  timeNs: number;
  thread: string;
  text: string;
  source: string;
}
