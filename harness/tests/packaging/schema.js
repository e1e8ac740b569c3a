// Usage: node schema.js ASK_LOADER SCHEMA
// Holds the scenario schema and the loader to each other, at every place that the schema describes.
'use strict';
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const Ajv = require('ajv');
const YAML = require('yaml');

const top = path.join(__dirname, '../../..');
const schema = JSON.parse(fs.readFileSync(process.argv[3], 'utf8'));
const { definitions } = schema;
const ajv = new Ajv({ strictTypes: false });
const validate = ajv.compile(schema);

// The loader takes these kinds of word from the scenario or from the profiler.
const OPEN_KINDS = ['function', 'frame', 'tag', 'class', 'profile', 'profiler', 'counter'];
const BASE = {
  functions: { f: [{ allocate: 'f' }, { tag: 'f', do: [] }] },
  isolates: { f: [{ call: 'f' }] },
};
const HOLE = '"HOLE"';

function ask(texts) {
  const replies = execFileSync(process.argv[2], { input: texts.join('\n'), maxBuffer: 1 << 28 })
    .toString().trimEnd().split('\n');
  assert.equal(replies.length, texts.length);
  return replies.map((line) => JSON.parse(line));
}

function resolve(node) {
  return node.$ref ? resolve(definitions[path.basename(node.$ref)]) : node;
}

// A value that is right for this key, beside BASE.
function sample(key, node) {
  const { enum: words, examples, items, minimum, type } = resolve(node);
  if (key === 'counter') return 'os_raised';
  return words?.[0] ?? examples?.[0] ?? (items ? [] : minimum ?? (type ? 'f' : 1));
}

// The keys, and those that they need, with their samples.
function filled(node, keys) {
  const needed = keys.flatMap((key) => node.dependencies?.[key] ?? [])
    .flatMap((need) => need.anyOf?.[0].required ?? need).filter((key) => !keys.includes(key));
  if (needed.length > 0) return filled(node, [...keys, ...needed]);
  return Object.fromEntries(keys.map((key) => [key, sample(key, node.properties[key])]));
}

// Yields each place, with a function that makes a scenario with a given value there.
function* places(node, name, put) {
  yield { name, node, put, rule: resolve(node) };
  const { properties = {}, additionalProperties, items, then } = resolve(node);
  if (then) yield* places(then, `${name}{}`, put);
  if (additionalProperties) yield* places(additionalProperties, `${name}.f`, (f) => put({ f }));
  if (items && !items.anyOf) yield* places(items, `${name}[]`, (item) => put([item]));
  for (const [key, child] of Object.entries(properties)) {
    const rest = node === schema ? BASE : filled(node, [...(node.required ?? []), key]);
    yield* places(child, `${name}.${key}`, (value) => put({ ...rest, [key]: value }));
  }
}

const verbs = definitions.actions.items.anyOf;
const inFunction = (action) => ({ ...BASE, functions: { f: [], g: [action] } });
const allPlaces = [
  ...places(schema, 'scenario', (root) => root),
  ...verbs.flatMap((verb) => [...places(verb, verb.required[0], inFunction)]),
];

// The words that the loader would have taken in place of `wor`, or undefined if it takes any.
function loadersWords(scenario) {
  const [{ lists }] = ask([JSON.stringify(scenario)]);
  return lists.find((list) => list.for === 'wor' && !OPEN_KINDS.includes(list.kind))?.words.sort();
}

test('the verbs are the same', () => {
  assert.deepEqual(verbs.map((verb) => verb.required[0]).sort(),
    loadersWords(inFunction({ wor: 1 })));
});

test('the keys and options are the same, and each is described', () => {
  for (const { name, rule, put } of allPlaces.filter((place) => place.rule.properties)) {
    const verb = verbs.includes(rule) ? rule.required[0] : undefined;
    const keys = Object.keys(rule.properties).filter((key) => key !== verb).sort();
    assert.deepEqual({ [name]: keys },
      { [name]: loadersWords(put({ ...(verb && filled(rule, [verb])), wor: 1 })) });
    assert.equal(rule.additionalProperties, false, name);
    for (const [key, child] of Object.entries(rule.properties)) {
      assert(child.description, `${name}.${key}`);
    }
  }
});

test('the enumerated values are the same', () => {
  for (const { name, rule, put } of allPlaces) {
    assert.deepEqual({ [name]: rule.enum?.slice().sort() }, { [name]: loadersWords(put('wor')) });
  }
});

// Says whether the loader has nothing against the value itself, whatever it has against the rest.
function takes({ errors }, column) {
  const atColumn = errors.split('\n').filter((line) => line.startsWith(`line:1:${column}: `));
  const elsewhere = new RegExp(`unknown (${OPEN_KINDS.join('|')})$|ring x max_depth`);
  return atColumn.every((error) => elsewhere.test(error));
}

test('both take the same values at each place', () => {
  const values = [[], {}, '', 'f', true, 'Off', 0, 1, -1, 1.5, '0ms', '1ms', '.5 µs', '1,5ms',
    '1m', '1ms..2ms', '1ms..', '1..2', '1..', '..1', '..', '-1.5%..1%', '..2 %', '1.234%'];
  const differences = [];
  for (const { name, node, rule, put } of allPlaces) {
    if (node === schema || verbs.includes(node) || name.endsWith('{}')) continue;
    const limits = [rule.minimum - 1, rule.minimum, rule.maximum, rule.maximum + 1, 2 ** 40];
    // The loader also reads "" as an empty list or mapping, which an editor need not offer.
    const tried = [...values, `${rule.minimum ?? 3}`, ...limits.filter(Number.isFinite)]
      .filter((value) => value !== '' || !(rule.items || rule.then || rule.type?.[0] === 'object'));
    const text = JSON.stringify(put(JSON.parse(HOLE)));
    const replies = ask(tried.map((value) => text.replace(HOLE, JSON.stringify(value))));
    const fits = ajv.compile({ ...node, definitions });
    tried.forEach((value, i) => {
      if (fits(value) !== takes(replies[i], text.indexOf(HOLE) + 1)) {
        differences.push(`${name}: ${JSON.stringify(value)} ${replies[i].errors.split('\n')[0]}`);
      }
    });
  }
  assert.deepEqual(differences, []);
});

test('both let the same keys of an expectation stand together', () => {
  const expectation = schema.properties.expect.items;
  const keys = Object.keys(expectation.properties);
  const entries = keys.flatMap((key) => keys.map((other) => {
    const entry = filled(expectation, [key]);
    if (other in entry) delete entry[other];
    else entry[other] = sample(other, expectation.properties[other]);
    return entry;
  }));
  const scenarios = entries.map((entry) => ({ ...BASE, expect: [entry] }));
  const replies = ask(scenarios.map((scenario) => JSON.stringify(scenario)));
  assert.deepEqual(entries.filter((_, i) => validate(scenarios[i]) !== !replies[i].errors), []);
  assert(replies.some((reply) => !reply.errors));
});

test('both refuse bad scenarios', () => {
  const bad = [
    {},
    [],
    { isolates: {} },
    { ...BASE, version: 2 },
    { ...BASE, expect: [{ stack: 'f', count: 1 }] },
    ...[{}, 'work', { work: '1ms', gc: '1ms' }, { work: '1ms', depth: 2 }, { do: [] },
      { try: [{ work: 1 }] }].map(inFunction),
    ...verbs.filter((verb) => verb.required.length > 1)
      .map((verb) => inFunction(filled(verb, [verb.required[0]]))),
  ];
  ask(bad.map((scenario) => JSON.stringify(scenario))).forEach(({ errors }, i) => {
    assert(errors && !validate(bad[i]), JSON.stringify(bad[i]));
  });
});

test('every scenario of the project is valid', () => {
  const files = execFileSync('find', [`${top}/scenarios`, '-name', '*.yaml'])
    .toString().trimEnd().split('\n');
  for (const file of files) {
    const scenario = YAML.parse(fs.readFileSync(file, 'utf8'), { merge: true });
    assert(validate(scenario), `${file}: ${ajv.errorsText(validate.errors)}`);
  }
});
