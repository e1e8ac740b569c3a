#include "loading.h"

const char every_feature[] =
    "version: 1\n"
    "about: All of it.\n"
    "seed: 7\n"
    "sampler: {interval: 2ms, jitter: 1us, latency: 2us, granularity: 3us, clock: cpu,\n"
    "          target: first, delivery: safepoint}\n"
    "profiler: {name: naive, max_depth: 9, ring: 8, walker: pc-only, lines: caller,\n"
    "           allocations: [Map]}\n"
    "vm: {helper: yes, prices: {step: 1ns, compile: 5us}}\n"
    "functions:\n"
    "  main:\n"
    "    - work: 1ms..3ms\n"
    "    - {optimize: main, inline: [fail, a;b, fail], osr: true}\n"
    "    - {deopt: wrong map, walkable: false}\n"
    "    - {allocate: Map, bytes: 48}\n"
    "    - allocate: Set\n"
    "    - {dump: native, reenter: on}\n"
    "    - signal: prologue\n"
    "    - {free: stub, announce: no}\n"
    "    - native: sort\n"
    "      frame_pointer: junk\n"
    "      do: [{bailout: too big}, {corrupt: exit-fp, with: stale, do: [{sample: now}]}]\n"
    "    - {tag: io, do: [{try: [{call: fail}]}]}\n"
    "    - {call: a;b, tail: true}\n"
    "  fail: [{throw: oops}]\n"
    "  a;b: {script: a.js, line: 4, column: 2, bailout: eval, body: &rest [{gc: 1ms}]}\n"
    "  stub: {kind: stub, script: b.js, line: 9}\n"
    "isolates:\n"
    "  app:\n"
    "    after: 1s\n"
    "    body: [{start: p, interval: 4ms, max_samples: 3}, {call: main}, {stop: q}]\n"
    "    threads:\n"
    "      one: *rest\n"
    "      two:\n"
    "        after: 2s\n"
    "        body: [{log: on}, {drain: pause}, {signal: helper}, {compile: main}, {move: main},\n"
    "               {repeat: 2, do: [{idle: 1ms}]}, {call: a;b, depth: 5}, {memory: off}]\n"
    "expect:\n"
    "  - {stack: 'main;a:b', self: 1..2, total: 3.., line: 5, call_line: 12, profile: p}\n"
    "  - {stack: (idle), absent: true}\n"
    "  - {stack: main, deopts: ..4, reason: wrong map, frames: 'a.js:1'}\n"
    "  - {tag: io, count: 6}\n"
    "  - {check: no-wrong-sample}\n";

struct sim_scenario *load(const char *text, const struct sim_load_options *options)
{
    struct sim_text errors = {0};
    struct sim_scenario *scenario = sim_scenario_parse("s", text, strlen(text), options, &errors);

    assert_text(sim_text_string(&errors), "");
    sim_text_free(&errors);
    CU_ASSERT_PTR_NOT_NULL_FATAL(scenario);
    return scenario;
}

void assert_text(const char *actual, const char *expected)
{
    if (strcmp(actual, expected) != 0)
        printf("\nexpected: %s\n     got: %s\n", expected, actual);
    CU_ASSERT_STRING_EQUAL(actual, expected);
}

void assert_refused(const char *bytes, size_t size, const struct sim_load_options *options,
                    const char *error)
{
    struct sim_text errors = {0};
    struct sim_scenario *scenario = sim_scenario_parse("s", bytes, size, options, &errors);
    char *end = errors.items ? strchr(errors.items, '\n') : NULL;

    CU_ASSERT_PTR_NULL(scenario);
    if (end && !strstr(end, ": error: "))
        *end = '\0';
    assert_text(sim_text_string(&errors), error);
    sim_scenario_free(scenario);
    sim_text_free(&errors);
}

void assert_each_refused(const struct refusal *refusals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_refused(refusals[i].text, strlen(refusals[i].text), NULL, refusals[i].error);
}

void add_times(struct sim_text *text, const char *piece, size_t count)
{
    while (count-- > 0)
        sim_text_add(text, piece);
}
