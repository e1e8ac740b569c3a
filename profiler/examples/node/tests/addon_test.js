// Usage: node addon_test.js PROFILE_JS
// Real programs under real signals. Nothing here depends on when a tick lands.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const zlib = require('node:zlib');

const preload = path.resolve(process.argv[2]);
const flags = ['--interpreted-frames-native-stack', '--no-short-builtin-calls'];
const workload = path.join(__dirname, 'workload.js');

function run(args, env = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'addon-'));
  try {
    const result = spawnSync(process.execPath, ['-r', preload, ...args],
      { cwd, encoding: 'utf8', env: { ...process.env, PROFILE_INTERVAL_US: '200', ...env } });
    const read = (suffix) => fs.readdirSync(cwd).filter((name) => name.endsWith(suffix)).sort()
      .map((name) => fs.readFileSync(path.join(cwd, name)));
    const profiles = read('.cpuprofile').map((bytes) => JSON.parse(bytes));
    return { ...result, profiles, pprofs: read('.pb.gz').map((bytes) => zlib.gunzipSync(bytes)) };
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

// The name of each caller and callee, with one name for all that is Node's own.
function calls(profile) {
  const name = ({ callFrame }) => callFrame.url.startsWith('node:') ? 'node' : callFrame.functionName;
  const byId = new Map(profile.nodes.map((node) => [node.id, node]));
  return profile.nodes.flatMap((node) =>
    (node.children ?? []).map((id) => `${name(node)} > ${name(byId.get(id))}`));
}

// From the text of workload.js. The first list must all be seen, and the rest may be.
const awaited = ['main > third', 'main > twoThirds', 'third > work', 'twoThirds > work',
  'work > mix', 'work > compare', 'compare > mix', 'work > revive', 'work > fail'];
const possible = new Set([...awaited, '(root) > node', 'node > node', 'node > (anonymous)',
  '(anonymous) > main', 'revive > mix', 'work > RegExp:\\d,']);

// A cut stack may begin anywhere, and (interpreted) may be any function. Node's own code runs under
// the top of a script, and runs regular expressions.
const excused = /^\(truncated\) >|^\(root\) > \([a-z ]+\)$|\(interpreted\)|^\(anonymous\) > node$|^node > RegExp/;

function holds(tierFlags, rounds) {
  const seen = new Set();
  let resolved = 0, cut = 0, ticks = 0;

  // One unlucky run must not decide the share, so it gets more runs while it falls short.
  const isWhole = () => resolved - cut >= 0.95 * ticks;
  const isDone = () => ticks >= 2000 && isWhole() && awaited.every((call) => seen.has(call));

  for (let i = 0; i < 50 && !isDone(); i++) {
    const { status, stderr, profiles: [profile], pprofs } =
      run([...flags, '--no-turbo-inlining', ...tierFlags, workload, String(rounds)]);
    assert.equal(status, 0, stderr);
    assert.ok(pprofs[0].includes('twoThirds') || profile.samples.length < 100);
    calls(profile).forEach((call) => seen.add(call));

    const counts = stderr.match(/(\d+) of (\d+) ticks resolved/);
    const total = (node) => (node.children ?? [])
      .reduce((sum, id) => sum + total(profile.nodes.find((n) => n.id === id)), node.hitCount ?? 0);
    cut += total(profile.nodes.find((node) => node.callFrame.functionName === '(truncated)') ?? {});
    resolved += Number(counts[1]);
    ticks += Number(counts[2]);
  }
  assert.deepEqual([...seen].filter((call) => !possible.has(call) && !excused.test(call)), []);
  assert.deepEqual(awaited.filter((call) => !seen.has(call)), []);
  assert.ok(isWhole(), `${resolved - cut} of ${ticks} ticks have whole stacks`);
}

test('interpreted code', () => holds(['--no-opt', '--no-sparkplug'], 40));
test('baseline code', () => holds(['--no-opt'], 50));
test('optimised code that moves', () => holds(['--stress-compaction', '--max-semi-space-size=1'], 120));

test('the program ends as it would have', () => {
  for (const [script, status] of [['', 0], ['process.exit(7)', 7], ['throw new Error("mine")', 1],
    ['setTimeout(() => Promise.reject(new Error("mine")), 1)', 1]]) {
    const result = run([...flags, '-e', script]);
    assert.equal(result.status, status, result.stderr);
    assert.equal(result.stderr.includes('mine'), status === 1);
    assert.deepEqual([result.profiles.length, result.pprofs.length], [1, 1]);
  }
});

test('each worker has a profile, however it ends', () => {
  const result = run([...flags, '-e', `
    const { Worker } = require('node:worker_threads');
    const start = (code) => new Worker(code, { eval: true }).on('error', () => {});
    const spin = 'require("node:worker_threads").parentPort.postMessage(0); for (;;);';
    const terminated = start(spin).on('message', () => terminated.terminate());
    const ends = [start(''), start('process.exit(3)'), start('throw 0'), terminated]
      .map((worker) => new Promise((resolve) => worker.on('exit', resolve)));
    Promise.all(ends).then((statuses) => start(spin).on('message', () => {
      console.log(statuses.join());
      process.exit(5);
    }));`]);
  assert.deepEqual([result.status, result.stdout], [5, '0,3,1,1\n'], result.stderr);
  assert.equal(result.profiles.length, 6);
});

test("V8's own profiler runs beside it, at an interval that uses a timer", () => {
  const { status, stderr, profiles } = run([...flags, '--no-turbo-inlining', '--cpu-prof', workload, '200'],
    { PROFILE_INTERVAL_US: '1000' });
  assert.equal(status, 0, stderr);
  assert.deepEqual(profiles.map((profile) => calls(profile).some((call) => call.endsWith('> work'))),
    [true, true]);
});

test('assembly that cannot be unwound keeps its ticks', () => {
  const { stderr } = run([...flags, '-e', 'crypto.pbkdf2Sync("a", "b", 300000, 32, "sha512")']);
  const [, resolved, ticks] = stderr.match(/(\d+) of (\d+) ticks resolved/).map(Number);
  assert.ok(ticks - resolved <= 5 + 0.2 * ticks, stderr);
});

test('C++ is named on request', () => {
  const { profiles } = run([...flags, workload, '50'], { PROFILE_NATIVE: '1' });
  assert.ok(calls(profiles[0]).some((call) => call.includes('_ZN2v8')));
});

test('bad settings are refused, and a file that cannot be written is reported', () => {
  assert.match(run(['-e', '']).stderr, /start node with --interpreted/);
  assert.equal(run([...flags, '-e', ''], { PROFILE_INTERVAL_US: '1ms' }).status, 2);

  const result = run([...flags, '-e', ''], { PROFILE_PREFIX: 'missing/node' });
  assert.match(result.stderr, /cannot write .*missing/);
  assert.equal(result.status, 0);
});
