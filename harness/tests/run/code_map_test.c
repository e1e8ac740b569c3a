#include "run/code_map.h"
#include "suite.h"

#include <inttypes.h>

static const struct run_isolate app = {.index = 0}, other = {.index = 1};

static struct code_map new_map(void)
{
    static const struct run run;

    events_begin(&run); /* Each change is now a moment, counting from 1. */
    return (struct code_map){.remembers = true};
}

static void apply(struct code_map *map, enum sim_code_change change, const struct sim_code *code)
{
    code_map_apply(
        map, &(struct run_event){.kind = EVENT_CODE,
                                 .isolate = &app,
                                 .code = &(struct sim_code_event){.change = change, .code = code}});
}

static void change(struct code_map *map, enum sim_code_change how, const char *name,
                   uintptr_t start, size_t size)
{
    apply(map, how, &(struct sim_code){.start = start, .size = size, .function = {.name = name}});
}

/* `expected` has the innermost frame first, as in "f:3 main". */
static bool names(struct code_map *map, const uintptr_t *addresses, size_t depth, uint64_t moment,
                  unsigned claims, const char *expected)
{
    struct profsim_sample sample = {.addresses = addresses, .depth = depth};
    struct sim_text text = {0};

    sample = code_map_name(map, &sample, moment, claims);
    for (size_t i = 0; i < sample.depth; i++) {
        sim_text_printf(&text, "%s%s", i ? " " : "", sample.frames[i].name);
        if (sample.frames[i].line)
            sim_text_printf(&text, ":%" PRId32, sample.frames[i].line);
    }

    bool same = strcmp(sim_text_string(&text), expected) == 0;
    if (!same)
        fprintf(stderr, "\n'%s' is not '%s'\n", sim_text_string(&text), expected);
    sim_text_free(&text);
    return same;
}

static void addresses_become_frames(void)
{
    /* main calls f from line 11, and f calls g from line 21. Both are inlined. */
    static const struct sim_inlined inlined[] = {{{.name = "f"}, .caller_id = 0, .call_line = 11},
                                                 {{.name = "g"}, .caller_id = 1, .call_line = 21}};
    static const struct sim_line_row rows[] = {{0x10, 12, .inline_id = 0},
                                               {0x20, 22, .inline_id = 1},
                                               {0x30, 32, .inline_id = 2},
                                               {0x40, 13, .inline_id = 0}};
    static const struct {
        uintptr_t addresses[3];
        size_t depth;
        unsigned claims;
        const char *frames;
    } cases[] = {
        {{0x0fff}, 1, 0, "(unknown)"},
        {{0x1000}, 1, PROFSIM_LINES, "main:10"},
        {{0x1010}, 1, PROFSIM_LINES, "main:12"},
        {{0x110f}, 1, PROFSIM_LINES, "main:13"},
        {{0x1110}, 1, 0, "(unknown)"},
        {{0x1030}, 1, 0, "main"},
        {{0x1030}, 1, PROFSIM_LINES, "main:11"},
        {{0x1030}, 1, PROFSIM_INLINING, "g f main"},
        {{0x1030}, 1, PROFSIM_LINES | PROFSIM_INLINING, "g:32 f:21 main:11"},
        /* A return address belongs to the byte before it. */
        {{0x1000, 0x1110, 0x1000}, 3, 0, "main main (unknown)"},
        {{0x1000, 0x2001, 0}, 3, 0, "main"}, /* a hidden stub, and the end of the stack */
        {{0x1000, 0, 0x1001}, 3, 0, "main (unknown) main"},
        {{0}, 1, 0, "(unknown)"},
    };
    struct code_map map = new_map();

    apply(&map, SIM_CODE_CREATED,
          &(struct sim_code){.start = 0x1000,
                             .size = 0x110,
                             .function = {.name = "main", .line = 10},
                             .line_rows = rows,
                             .line_row_count = SIM_COUNT(rows),
                             .inlined = inlined,
                             .inlined_count = SIM_COUNT(inlined)});
    apply(&map, SIM_CODE_CREATED,
          &(struct sim_code){.start = 0x2000,
                             .size = 0x10,
                             .function = {.name = "stub", .kind = SIM_CODE_HIDDEN}});
    for (size_t i = 0; i < SIM_COUNT(cases); i++)
        CU_ASSERT(names(&map, cases[i].addresses, cases[i].depth, CODE_LATEST, cases[i].claims,
                        cases[i].frames));
    code_map_free(&map);
}

static void an_address_is_named_as_of_its_moment(void)
{
    static const struct {
        uintptr_t address;
        uint64_t moment;
        const char *frames;
    } cases[] = {
        {0x1000, 0, "(unknown)"}, {0x1000, 1, "f"},           {0x2000, 1, "(unknown)"},
        {0x1000, 2, "f"},         {0x2000, 2, "f"},           {0x1000, 3, "(unknown)"},
        {0x1000, 4, "g"},         {0x1040, 4, "(unknown)"},   {0x1000, 5, "h"},
        {0x1000, 6, "(unknown)"}, {0x1000, CODE_LATEST, "h"}, {0x1040, CODE_LATEST, "f"},
    };
    struct code_map map = new_map();

    change(&map, SIM_CODE_CREATED, "f", 0x1000, 0x80);
    change(&map, SIM_CODE_MOVED, "f", 0x2000, 0x80);
    change(&map, SIM_CODE_FREED, "f", 0x1000, 0x80);
    change(&map, SIM_CODE_CREATED, "g", 0x1000, 0x40);
    change(&map, SIM_CODE_CREATED, "h", 0x1000, 0x40); /* g has died unannounced */
    change(&map, SIM_CODE_FREED, "h", 0x1000, 0x40);
    for (size_t i = 0; i < SIM_COUNT(cases); i++)
        CU_ASSERT(names(&map, &cases[i].address, 1, cases[i].moment, 0, cases[i].frames));
    code_map_free(&map);
}

static void code_may_abut_and_come_in_any_order(void)
{
    static const uintptr_t addresses[] = {0x0fff, 0x1000, 0x1012, 0x1013, 0x1014, 0x1020, 0x1021};
    static const char *const expected[] = {"(unknown)", "f", "f", "g", "h", "h", "(unknown)"};
    struct code_map map = new_map();

    change(&map, SIM_CODE_CREATED, "h", 0x1014, 0x0d);
    change(&map, SIM_CODE_CREATED, "f", 0x1000, 0x13);
    change(&map, SIM_CODE_CREATED, "g", 0x1013, 1);
    for (size_t i = 0; i < SIM_COUNT(addresses); i++)
        CU_ASSERT(names(&map, &addresses[i], 1, CODE_LATEST, 0, expected[i]));
    code_map_free(&map);
}

static void live_code_is_listed_around_a_block(void)
{
    static const char *const blocks[] = {"a", "b", "c", "d", "e", "f", "g"};
    static const struct {
        const struct run_isolate *isolate;
        uintptr_t start;
        size_t most, total;
        const char *listed;
    } cases[] = {
        {&app, 0x1600, 6, 6, "Acdefg"}, {&app, 0x1000, 4, 6, "Acde"}, {&app, 0x1400, 4, 6, "defg"},
        {&app, 0, 2, 6, "Ac"},          {&other, 0x1000, 4, 0, ""},
    };
    struct code_map map = new_map();

    for (size_t i = 0; i < SIM_COUNT(blocks); i++)
        change(&map, SIM_CODE_CREATED, blocks[i], 0x1000 + i * 0x100, 0x100);
    change(&map, SIM_CODE_CREATED, "A", 0x1000, 0x100);
    change(&map, SIM_CODE_FREED, "b", 0x1100, 0x100);
    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        code_block_list list = {0};
        struct sim_text text = {0};

        CU_ASSERT_EQUAL(code_map_list(&map, cases[i].isolate, cases[i].start, cases[i].most, &list),
                        cases[i].total);
        SIM_EACH (block, list)
            sim_text_add(&text, block->name);
        CU_ASSERT_STRING_EQUAL(sim_text_string(&text), cases[i].listed);
        sim_text_free(&text);
        free(list.items);
    }
    code_map_free(&map);
}

SUITE(TEST(addresses_become_frames), TEST(an_address_is_named_as_of_its_moment),
      TEST(code_may_abut_and_come_in_any_order), TEST(live_code_is_listed_around_a_block))
