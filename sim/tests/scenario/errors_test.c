/* The place and the words of each kind of error. */
#include "loading.h"

#define REFUSED(...)                                            \
    do {                                                        \
        static const struct refusal refusals[] = {__VA_ARGS__}; \
        assert_each_refused(refusals, SIM_COUNT(refusals));     \
    } while (0)

static void errors_of_yaml(void)
{
    static const char nul[] = "about: a\nseed: \0";

    assert_refused(nul, sizeof nul - 1, NULL,
                   "s:2:7: error: a NUL byte cannot stand in a YAML file");
    REFUSED(
        {"a:\n\t- b", "s:2:1: error: a tab cannot indent YAML; use spaces"},
        {"a: 1\na: 2", "s:2:1: error: the key 'a' is repeated; it first stands on line 1"},
        {"{a,b,c,d,e,f,g,h,i,j,\nb}",
         "s:2:1: error: the key 'b' is repeated; it first stands on line 1"},
        {"a: 1\n---\nb: 2", "s:2:1: error: a second document begins here; a file holds only one"},
        {"a: \xff", "s:1:4: error: this is not valid UTF-8 or UTF-16"},
        {"a: \"\\0\"", "s:1:4: error: a value cannot hold a NUL byte"},
        {"a: &body 1\nb: *bdoy", "s:2:4: error: no anchor named 'bdoy'; did you mean 'body'?"},
        {"a: &x [*x]", "s:1:8: error: the alias 'x' stands inside its own anchor"},
        {"<<: 1", "s:1:1: error: '<<' merges a mapping or a list of mappings"},
        {"[a]: 1", "s:1:1: error: a key must be text, not a list or a mapping"},
        {"a: !b", "s:1:4: error: YAML takes '!b' for a tag; put text with a '!' in quotes"},
        {"%TAG ! a\n---", "s:1:1: error: %TAG directives are not supported"},
        {"a: [b\n", "s:1:4: error: did not find expected ',' or ']' while parsing a flow sequence "
                    "that begins on line 1"});
}

static void errors_of_sections(void)
{
    REFUSED(
        {"", "s:1:1: error: a scenario needs an isolate, such as isolates: {app: [{work: 1ms}]}"},
        {"[a]", "s:1:1: error: expected a mapping, not a list"},
        {"isolate: {}", "s:1:1: error: no key named 'isolate'; did you mean 'isolates'?"},
        {"version: 2\nnew: 1",
         "s:1:10: error: version 2 needs a newer profsim; this one reads version 1"},
        {"seed: 1e3" REST,
         "s:1:7: error: '1e3' is not a number: write a whole number in plain digits"},
        {"seed: 18446744073709551616" REST,
         "s:1:7: error: '18446744073709551616' is not a number: it does not fit in 64 bits"},
        {"seed:" REST, "s:1:6: error: expected a number, but the value is empty"},
        {"sampler: {interval: 0s}" REST, "s:1:21: error: an interval must be longer than 0"},
        {"sampler: {clock: real}" REST,
         "s:1:18: error: no clock named 'real'; expected 'wall' or 'cpu'"},
        {"profiler: {max_depth: 0}" REST,
         "s:1:23: error: expected a number from 1 to 100000, not 0"},
        {"profiler: {ring: 65536}" REST,
         "s:1:18: error: ring x max_depth exceeds the limit of 16777216 frames"},
        {"profiler: {ring: 4096, stack_bytes: 65536}\nisolates: {app: []}",
         "s:1:18: error: ring x stack_bytes exceeds the limit of 134217728 bytes"},
        {"isolates: {app: [{signal: now, by: kill}]}",
         "s:1:27: error: 'by' goes only with 'signal: program'"},
        {"vm: {helper: 1}" REST, "s:1:14: error: expected true or false, not '1'"},
        {"vm: {prices: {prolog: 1ns}}" REST,
         "s:1:15: error: no key named 'prolog'; did you mean 'prologue'?"});
}

static void errors_of_durations(void)
{
    REFUSED(
        {IN_SCRIPT("work: 5"),
         "s:2:8: error: '5' is not a duration: it has no unit; add ns, us, ms or s"},
        {IN_SCRIPT("work: 5m"),
         "s:2:8: error: '5m' is not a duration: its unit must be ns, us, ms or s"},
        {IN_SCRIPT("work: '1,5ms'"),
         "s:2:8: error: '1,5ms' is not a duration: write a decimal point, not a decimal comma"},
        {IN_SCRIPT("{work: 1,5ms}"), "s:2:9: error: the comma splits '1,5ms' in two; write a "
                                     "decimal point, not a decimal comma"},
        {IN_SCRIPT("{repeat: 1,000}"),
         "s:2:11: error: the comma splits '1,000' in two; write thousands with no comma"},
        {IN_SCRIPT("work: '1,000ms'"), "s:2:8: error: '1,000ms' is not a duration: write thousands "
                                       "with no comma, and decimals with a point"},
        {IN_SCRIPT("work: -1s"), "s:2:8: error: '-1s' is not a duration: it cannot be negative"},
        {IN_SCRIPT("work: 1.5ns"),
         "s:2:8: error: '1.5ns' is not a duration: it is not a whole number of nanoseconds"},
        {IN_SCRIPT("work: 18446744073709551617ns"),
         "s:2:8: error: '18446744073709551617ns' is not a duration: it reaches the limit of 100 "
         "years"},
        {IN_SCRIPT("work: 2s..1s"),
         "s:2:8: error: '2s..1s' is not a duration: the range ends before it begins"},
        {IN_SCRIPT("work: 2s.."),
         "s:2:8: error: '2s..' is not a duration: a range needs both ends"});
}

static void errors_of_actions(void)
{
    REFUSED(
        {IN_SCRIPT("wrok: 1s"), "s:2:2: error: no verb named 'wrok'; did you mean 'work'?"},
        {IN_SCRIPT("{depth: 1, do: []}"), "s:2:2: error: an action needs a verb, such as 'work' or "
                                          "'call', but has only 'depth', 'do'"},
        {IN_SCRIPT("{work: 1s, gc: 1s}"), "s:2:13: error: an action has one verb, but this has "
                                          "'work' and 'gc'; give each its own '-'"},
        {IN_SCRIPT("work"), "s:2:2: error: expected an action, such as 'work: 1ms', not 'work'"},
        {IN_SCRIPT("{call: parse, dept: 2}"),
         "s:2:16: error: no option named 'dept'; did you mean 'depth'?"},
        {IN_SCRIPT("repeat: 2"), "s:2:2: error: 'repeat' needs 'do', with a list of actions"},
        {IN_SCRIPT("try: {work: 1s}"), "s:2:7: error: expected a list of actions, not a mapping"},
        {IN_SCRIPT("signal: helper"),
         "s:2:10: error: 'signal: helper' needs 'vm: {helper: true}'"});
}

static void errors_of_placement(void)
{
    REFUSED(
        {IN_SCRIPT("native: n"),
         "s:2:2: error: a native leaves managed code, so it must stand in a function"},
        {IN_FUNCTION("idle: 1s"),
         "s:2:2: error: only the embedder idles: put this in an isolate's script or in a native"},
        {IN_SCRIPT("deopt: why"), "s:2:2: error: outside a function, 'deopt' needs 'of: FUNCTION'"},
        {IN_SCRIPT("{bailout: why, of: stub}"),
         "s:2:3: error: 'bailout' needs the kind 'function', which 'stub' does not have"},
        {IN_SCRIPT("{optimize: parse, inline: [stub]}"),
         "s:2:3: error: 'inline' needs the kind 'function', which 'stub' does not have"},
        {IN_SCRIPT("move: inner"),
         "s:2:2: error: 'move' needs managed code, but 'inner' is an internal"},
        {IN_FUNCTION("call: inner"), "s:2:2: error: only a native with an exit frame, or another "
                                     "internal, may call an internal"},
        {IN_FUNCTION("{call: stub, depth: 2}"),
         "s:2:3: error: a call to a stub or an internal cannot have a depth"},
        {IN_FUNCTION("{do: [gc: 1s], native: n, exit: fast}"),
         "s:2:8: error: a native with no exit frame may hold only work, repeat and signal"},
        {"functions: {s: {kind: stub, body:\n[gc: 1s]}}\nisolates: {a: []}",
         "s:2:2: error: a stub may hold only work, repeat and signal"},
        {"functions: {f: [], i: {kind: internal, body:\n[call: f]}}\nisolates: {a: []}",
         "s:2:2: error: an internal may call only internals"},
        {IN_FUNCTION("try: [{call: parse, tail: true}]"),
         "s:2:9: error: a tail call must be the last action of a function, builtin or regexp, in "
         "no block"},
        {IN_FUNCTION("{call: f, depth: 2}, {call: parse, tail: true}"),
         "s:2:3: error: 'f' ends in a tail call, so it cannot be called with a depth"},
        {IN_FUNCTION("{corrupt: exit-fp, do: []}"),
         "s:2:3: error: only a native has an exit-fp to corrupt"},
        {IN_SCRIPT("{corrupt: sp, do: []}"),
         "s:2:3: error: only a function, builtin, regexp or native can corrupt this register"},
        {IN_SCRIPT("{corrupt: saved-fp, do: []}"),
         "s:2:3: error: only a function, builtin or regexp can corrupt this word"},
        {IN_FUNCTION("{do: [{corrupt: saved-exit-fp, do: []}], corrupt: entry-fp}"),
         "s:2:9: error: saved-exit-fp must be corrupted by the outermost corrupt block"},
        {IN_FUNCTION("{do: [gc: 1s], corrupt: fp}"),
         "s:2:8: error: a corrupt block may hold only work, repeat, signal, sample, allocate, "
         "dump and corrupt"});
}

static void errors_of_control(void)
{
    REFUSED(
        {IN_FUNCTION("{do: [call: f], native: n}"),
         "s:2:8: error: this recursion never ends: f -> n -> f; to recurse N deep, call it once "
         "with 'depth: N'"},
        {IN_FUNCTION("throw: up"), "s:2:2: error: no try catches this throw when 'app' runs it"},
        {IN_SCRIPT("try: [{fork: [throw: up]}]"),
         "s:2:16: error: this throw would leave the fork block on line 2; catch it inside that "
         "block"},
        {IN_SCRIPT("try: [{do: [throw: up], idle: 1s}]"),
         "s:2:14: error: this throw would leave the idle block on line 2; catch it inside that "
         "block"});
}

static void errors_of_expectations(void)
{
    REFUSED(
        {"expect: [{stack: parse;(idel), absent: true}]" REST,
         "s:1:18: error: no frame named '(idel)'; did you mean '(idle)'?"},
        {"expect: [{samples: 1, profile: ap}]" REST,
         "s:1:32: error: no profile named 'ap'; did you mean 'app'?"},
        {"expect: [{tag: io, count: 1}]" REST,
         "s:1:16: error: no tag named 'io'; expected 'default'"},
        {"expect: [{state: GC, count: 1}]" REST,
         "s:1:18: error: no state named 'GC'; did you mean 'gc'?"},
        {"expect: [{self: 1}]" REST, "s:1:11: error: 'self' needs 'stack'"},
        {"expect: [{slef: 1}]" REST, "s:1:11: error: no key named 'slef'; did you mean 'self'?"},
        {"expect: [{samples: ..}]" REST,
         "s:1:20: error: '..' is not a count: a range needs at least one end"},
        {"expect: [{line: 3, stack: parse, total: 1}]" REST,
         "s:1:11: error: 'line' does not apply to what this entry expects"},
        {"expect: [{stack: parse, count: 2}]" REST,
         "s:1:10: error: a stack is counted by 'self' or 'total', not 'count'"},
        {"expect: [{stack: (root), total: 2}]" REST,
         "s:1:18: error: a stack begins below (root), as in folded output"},
        {"expect: [{stack: parse, allocations: 0, class: Fo}]\nfunctions: {parse: [{allocate: "
         "Foo}]}\nisolates: {a: []}",
         "s:1:48: error: no class named 'Fo'; did you mean 'Foo'?"},
        {"expect: [{stack: a;f, absent: true}]\nfunctions: {f: []}\nisolates: {a: []}",
         "s:1:18: error: no frame named 'a'; expected 'f', '(program)', '(idle)', '(garbage "
         "collector)', '(truncated)' or '(lost)'"},
        {"expect: [{stack: parse}]" REST, "s:1:10: error: this entry expects nothing; add a key "
                                          "such as 'self', 'total' or 'absent'"});
}

static void errors_of_settings(void)
{
    static const struct refusal refusals[] = {
        {"seed", "--set seed: error: expected KEY=VALUE, such as sampler.interval=2ms"},
        {"vm..a=1", "--set vm..a=1: error: a part of the key is empty"},
        {"about.a=1", "--set about.a=1: error: the key leads into a value that is not a mapping"},
        {"vm=[",
         "--set vm=[: error: the value opens with a bracket, but is not a YAML list or mapping"},
        {"vm.helpre=on",
         "--set vm.helpre=on: error: no key named 'helpre'; did you mean 'helper'?"},
        {"profiler={ring: []}", "--set profiler={ring: []}: error: expected a number, not a list"},
    };

    for (size_t i = 0; i < SIM_COUNT(refusals); i++) {
        struct sim_load_options options = {.settings = &refusals[i].text, .setting_count = 1};

        assert_refused(every_feature, strlen(every_feature), &options, refusals[i].error);
    }
}

static void assert_errors(const char *text, const char *expected)
{
    struct sim_text errors = {0};

    CU_ASSERT_PTR_NULL(sim_scenario_parse("s", text, strlen(text), NULL, &errors));
    assert_text(sim_text_string(&errors), expected);
    sim_text_free(&errors);
}

static void errors_come_in_order_with_their_lines(void)
{
    assert_errors("isolates:\r\n  é: [call: prase]\r\nfunctions: {parse: }\r\nseed:\t\"\\e\"",
                  "s:2:13: error: no function named 'prase'; did you mean 'parse'?\n"
                  "    2 |   é: [call: prase]\n"
                  "      |             ^~~~~\n"
                  "s:4:7: error: '\\x1b' is not a number: write a whole number in plain digits\n"
                  "    4 | seed:\\x09\"\\e\"\n"
                  "      |          ^~~~\n");
}

static void a_long_line_is_clipped(void)
{
    struct sim_text text = {0}, expected = {0};

    sim_text_printf(&text, "seed:%500s[]%500s# end" REST, "", "");
    sim_text_printf(&expected,
                    "s:1:506: error: expected a number, not a list\n"
                    "    1 | ...%80s[]%38s...\n      | %83s^\n",
                    "", "", "");
    assert_errors(sim_text_string(&text), sim_text_string(&expected));
    sim_text_free(&text);
    sim_text_free(&expected);
}

static void at_most_twenty_errors_are_given(void)
{
    struct sim_text text = {0}, errors = {0};
    int count = 0;

    sim_text_add(&text, "isolates:\n app:\n");
    add_times(&text, " - work: 1\n", 30);
    CU_ASSERT_PTR_NULL(sim_scenario_parse("s", text.items, text.count, NULL, &errors));
    for (const char *at = sim_text_string(&errors); (at = strstr(at, "error:")); at++)
        count++;
    CU_ASSERT_EQUAL(count, 20);
    sim_text_free(&text);
    sim_text_free(&errors);
}

static void an_unreadable_file_is_named(void)
{
    struct sim_text errors = {0};

    CU_ASSERT_PTR_NULL(sim_scenario_load(".", NULL, &errors));
    CU_ASSERT_PTR_NULL(sim_scenario_load("no such.yaml", NULL, &errors));
    assert_text(sim_text_string(&errors),
                ".: error: cannot read it: Is a directory\n"
                "no such.yaml: error: cannot read it: No such file or directory\n");
    sim_text_free(&errors);
}

SUITE(TEST(errors_of_yaml), TEST(errors_of_sections), TEST(errors_of_durations),
      TEST(errors_of_actions), TEST(errors_of_placement), TEST(errors_of_control),
      TEST(errors_of_expectations), TEST(errors_of_settings),
      TEST(errors_come_in_order_with_their_lines), TEST(a_long_line_is_clipped),
      TEST(at_most_twenty_errors_are_given), TEST(an_unreadable_file_is_named))
