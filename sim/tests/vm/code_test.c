/* The VM's code: its bytes, its frame rules and its addresses. */
#include "bare_vm.h"

static struct sim_text seen;

static void assert_seen(const char *scenario, void (*watch)(const struct sim_code_event *),
                        const char *expected)
{
    run_bare(scenario, (struct watchers){.code = watch});
    assert_text(sim_text_string(&seen), expected);
    sim_text_free(&seen);
}

/* Writes the bytes, with each frame rule before the first that it holds for. */
static void note_bytes(const struct sim_code_event *event)
{
    static const char *const rules[] = {"built", "absent", "pushed", "untrusted"};
    const struct sim_code *code = event->code;
    size_t row = 0;

    if (strcmp(code->function.name, "f") != 0)
        return;
    for (uint32_t offset = 0; offset < code->size; offset++) {
        if (row < code->frame_row_count && code->frame_rows[row].offset == offset)
            sim_text_printf(&seen, "[%s]", rules[code->frame_rows[row++].rule]);
        sim_text_printf(&seen, "%02x", ((const uint8_t *)code->start)[offset]);
    }
}

static void a_frame_is_built_and_left_as_on_x86_64(void)
{
    assert_seen(IN_FUNCTION(""), note_bytes,
                "[absent]55"     /* push rbp */
                "[pushed]4889e5" /* mov rbp, rsp */
                "[built]56"      /* push rsi */
                "4883ec08"       /* sub rsp, 8 */
                "4883c410"       /* add rsp, 16 */
                "5d"             /* pop rbp */
                "[absent]c3");   /* ret */
}

static void code_that_never_returns_ends_with_its_call(void)
{
    assert_seen("functions: {f: [{call: g}], g: [{throw: error}]}\n"
                "isolates: {app: [{try: [{call: f}]}]}",
                note_bytes, "[absent]55[pushed]4889e5[built]564883ec08ffd1");
}

static void a_stub_has_no_frame(void)
{
    assert_seen("functions: {f: {kind: stub}}\nisolates: {app: [{call: f}]}", note_bytes,
                "[absent]c3");
}

/* Calls each address by a letter, in the order of first use. */
static void note_address(const struct sim_code_event *event)
{
    static const char *const changes[] = {"created", "moved", "freed", "deoptimized", "bailed out"};
    static uintptr_t addresses[26];
    size_t letter = 0;

    if (event->code->function.kind == SIM_CODE_HIDDEN) {
        memset(addresses, 0, sizeof addresses);
        return;
    }
    while (addresses[letter] && addresses[letter] != event->code->start)
        letter++;
    addresses[letter] = event->code->start;
    sim_text_printf(&seen, "%s %s %c, ", event->code->function.name, changes[event->change],
                    (int)('A' + letter));
}

static void the_address_last_freed_is_used_first(void)
{
    assert_seen("functions: {f: [], g: [], h: []}\n"
                "isolates: {app: [{call: f}, {call: g}, {free: f}, {free: g}, {call: h}, "
                "{move: h}, {call: f}, {call: g}]}",
                note_address,
                "f created A, g created B, f freed A, g freed B, h created B, "
                "h moved A, h freed B, f created B, g created C, ");
}

static void code_is_not_freed_under_a_frame(void)
{
    assert_seen("functions: {f: [{free: f}, {call: g}], g: []}\nisolates: {app: [{call: f}]}",
                note_address, "f created A, g created B, f freed A, ");
}

/* Writes how far each piece of code stands from the end of the one before. */
static void note_gap(const struct sim_code_event *event)
{
    static uintptr_t end;

    if (event->code->function.kind != SIM_CODE_HIDDEN &&
        strcmp(event->code->function.name, "f") != 0)
        sim_text_printf(&seen, "%s %d, ", event->code->function.name,
                        (int)(event->code->start - end));
    end = event->code->start + event->code->size;
}

static void packed_code_has_a_gap_only_before_a_native(void)
{
    assert_seen(
        "vm: {code: packed}\nfunctions: {f: [{call: g}], g: [{call: h}], h: [{native: n}]}\n"
        "isolates: {app: [{call: f}]}",
        note_gap, "g 0, h 0, n 1, ");
}

static void packed_code_takes_only_a_hole_that_fits(void)
{
    assert_seen("vm: {code: packed}\nfunctions: {f: [], g: [{work: 1ms}], h: []}\n"
                "isolates: {app: [{call: f}, {free: f}, {call: g}, {call: h}]}",
                note_address, "f created A, f freed A, g created B, h created A, ");
}

/* At 1 ms the first thread moves f and compiles g, while a second does this in f. */
#define MOVE(others, action)                             \
    "functions: {f: [" action "], g: []}\n"              \
    "isolates: {app: {threads: {second: [{call: f}]},\n" \
    "  body: [{work: 1ms}, {move: f, others: " others "}, {call: g}]}}"

static void note_world(const struct sim_code_event *event)
{
    sim_text_add(&seen, event->world_stopped ? "stopped: " : "");
    note_address(event);
}

static void only_a_parked_thread_leaves_the_old_copy_at_once(void)
{
    static const char stays[] = "f created A, f moved B, g created C, f freed A, ";

    assert_seen(MOVE("running", "{work: 2ms}"), note_world, stays);
    assert_seen(MOVE("patched", "{work: 2ms}"), note_world,
                "f created A, f moved B, f freed A, g created A, ");
    assert_seen(MOVE("stopped", "{work: 2ms}"), note_world,
                "f created A, stopped: f moved B, f freed A, g created A, ");
    assert_seen(MOVE("stopped", "{gc: 2ms}"), note_world, stays);
    assert_seen(MOVE("stopped", "{corrupt: fp, do: [{work: 2ms}]}"), note_world, stays);
}

SUITE(TEST(packed_code_has_a_gap_only_before_a_native),
      TEST(packed_code_takes_only_a_hole_that_fits),
      TEST(only_a_parked_thread_leaves_the_old_copy_at_once),
      TEST(a_frame_is_built_and_left_as_on_x86_64),
      TEST(code_that_never_returns_ends_with_its_call), TEST(a_stub_has_no_frame),
      TEST(the_address_last_freed_is_used_first), TEST(code_is_not_freed_under_a_frame))
