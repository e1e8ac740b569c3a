/* Small logs, one for each trap of the format. */
#include "fixture.h"
#include "v8log/read/import.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

/* main is bytecode at 0x1000, and parse is baseline code at 0x2000. What follows is on line 5. */
#define HEAD                                                   \
    "v8-version,11,3,244,8,-node.38,0\n"                       \
    "profiler,begin,500\n"                                     \
    "code-creation,JS,10,1,0x1000,256,main /a.js:1:1,0x10,~\n" \
    "code-creation,JS,11,2,0x2000,256,parse /a.js:4:9,0x20,^\n"

/* top inlines parse at line 2, which inlines leaf at line 5. Leaf has its own script. */
#define INLINED_HEAD                                                           \
    HEAD "script-source,7,/a.js,1\\n2\\x2C\\xe9\\u4e00\\x0d\\n3\\u20284\\n5\n" \
         "code-source-info,0x2000,7,0,9,,,\n"                                  \
         "code-creation,JS,10,3,0x3000,16,leaf /b.js:1:1,0x30,~\n"             \
         "script-source,8,/b.js,\\n\\n\\nx\n"                                  \
         "code-source-info,0x3000,8,0,4,C0O3,,\n"                              \
         "sfi-move,0x30,0x38\n"                                                \
         "code-creation,JS,13,4,0x4000,64,top /a.js:1:5,0x30,*\n"              \
         "tick,0x9000,1000,0,0x0,0,0x1000\n"                                   \
         "code-source-info,0x4000,7,0,9,C0O0C8O10I0C16O2I1C32O8,F1O7F0O12I0,S0x38S0x20\n"

static struct import_result result; /* of the latest import */

static void import_bytes(const char *log, size_t size, bool no_inline)
{
    struct line_reader reader;
    int fd = memfd_create("log", 0);

    CU_ASSERT(pwrite(fd, log, size, 0) == (ssize_t)size);
    import_result_free(&result);
    lines_open(&reader, fd);
    import_v8_log(&(struct import_request){&reader, "log", .no_inline = no_inline}, &result);
    lines_close(&reader);
    close(fd);
    must(result.profile);
}

static void import(const char *log)
{
    import_bytes(log, strlen(log), false);
}

static void folds_with_damage(const char *expected, uint64_t damaged_lines)
{
    expect_string(written(report_write_folded, result.profile), expected);
    CU_ASSERT_EQUAL(result.damaged_lines, damaged_lines);
    CU_ASSERT(result.ticks > 0 && !result.archive_cut && !result.lacks_beginning);
}

static void folds(const char *expected)
{
    folds_with_damage(expected, 0);
}

static uint64_t counter(const char *name)
{
    SIM_EACH (item, result.counters)
        if (strcmp(item->name, name) == 0)
            return item->count;
    return UINT64_MAX;
}

/* Returns the one node of that name. */
static const struct report_node *node_of(const char *name)
{
    const struct report_node *found = NULL;

    for (uint32_t id = 0; id < result.profile->node_count; id++) {
        const struct report_node *node = &result.profile->nodes[id];

        if (strcmp(result.profile->functions[node->function].name, name) == 0) {
            CU_ASSERT_PTR_NULL(found);
            found = node;
        }
    }
    return must((void *)found);
}

static void tiers_share_a_node(void)
{
    import(HEAD "code-creation,JS,13,3,0x3000,16,parse /a.js:4:9,0x20,*\n"
                "code-creation,JS,12,3,0x4000,16,parse /a.js:4:9,0x20,+\n"
                "tick,0x2000,1000,0,0x0,0,0x1008\n"
                "tick,0x3000,1000,0,0x0,0,0x1008\n"
                "tick,0x4000,1000,0,0x0,0,0x1008\n");
    folds("main;parse 3\n");

    const struct prof_function *parse = &result.profile->functions[node_of("parse")->function];
    CU_ASSERT_STRING_EQUAL(parse->script, "/a.js");
    CU_ASSERT(parse->line == 4 && parse->column == 9);
}

static void bytecode_frames_are_not_return_addresses(void)
{
    import(HEAD "code-creation,JS,10,3,0x1100,16,next /a.js:7:1,0x30,~\n"
                "code-creation,JS,10,3,0x1110,16,never /a.js:8:1,0x40,\n"
                "tick,0x2000,1000,0,0x0,0,0x1110,0x1100,0x1000\n"
                "tick,0x1000,1000,0,0x0,0,0x2100\n");
    folds("main;next;never;parse 1\nparse;main 1\n");
}

static void handlers_are_hidden_and_builtins_are_not(void)
{
    import(HEAD "code-creation,BytecodeHandler,0,3,0x100,16,Add\n"
                "code-creation,Builtin,2,3,0x200,16,ArrayMap\n"
                "code-creation,RegExp,3,3,0x300,16,a b:1:2\n"
                "tick,0x104,1000,0,0x0,0,0x1000\n"
                "tick,0x204,1000,0,0x0,0,0x104,0x1000\n"
                "tick,0x300,1000,0,0x0,0,0x1000\n"
                "tick,0x104,1000,0,0x0,0\n");
    folds("(program) 1\nmain 1\nmain;ArrayMap 1\nmain;a b:1:2 1\n");
}

static void states_give_frames_and_counts(void)
{
    import(HEAD "tick,0x2000,1,0,0x0,1\n"
                "tick,0x9000,2,0,0x0,8\n"
                "tick,0x9000,3,0,0x0,7\n"
                "tick,0x0,4,0,0x0,5\n"
                "tick,0x9000,5,0,0x0,4,0x1000\n"
                "tick,0x2000,6,0,0x0,0,overflow,0x1000\n");
    folds("(garbage collector) 1\n(idle) 1\n(program) 2\nmain;(unresolved) 1\nmain;parse 1\n");
    CU_ASSERT_EQUAL(counter("failed_ticks"), 1);
    CU_ASSERT_EQUAL(counter("overflows"), 1);
}

static void a_callback_replaces_the_pc_and_the_top_of_stack_is_ignored(void)
{
    import(HEAD "code-creation,Callback,-2,3,0x500,1,get size\n"
                "tick,0x9000,1,1,0x500,6,0x1000\n"
                "tick,0x2000,2,0,0x2008,0,0x1000\n");
    folds("main;get size 1\nmain;parse 1\n");
}

static void frames_may_be_relative(void)
{
    import(HEAD "tick,0x2008,1000,0,0x0,0,-1000,0x1000,+0x1000\n");
    folds("parse;main;main;parse 1\n");
}

static void a_stack_of_255_callers_is_truncated(void)
{
    struct sim_text frames = {0}, names = {0}, log = {0}, expected = {0};

    for (int i = 0; i < 254; i++) {
        sim_text_add(&frames, ",0x1000");
        sim_text_add(&names, "main;");
    }
    sim_text_printf(&log, HEAD "tick,0x2000,1,0,0x0,0%s\ntick,0x2000,1,0,0x0,0,0x9000%s\n",
                    frames.items, frames.items);
    sim_text_printf(&expected, "(truncated);%sparse 1\n%sparse 1\n", names.items, names.items);
    import(log.items);
    folds(expected.items);
    sim_text_free(&frames);
    sim_text_free(&names);
    sim_text_free(&log);
    sim_text_free(&expected);
}

static void code_moves_is_replaced_and_is_deleted(void)
{
    import(HEAD "code-move,0x2000,0x5000\n"
                "tick,0x50ff,1000,0,0x0,0\n"
                "tick,0x2000,1000,0,0x0,0,0x1000\n"
                "code-move,0x7000,0x8000\n"
                "code-creation,JS,13,3,0x5080,16,newer /a.js:9:1,0x20,*\n"
                "tick,0x5080,1000,0,0x0,0\n"
                "tick,0x5000,1000,0,0x0,0,0x1000\n"
                "code-delete,0x5080\n"
                "tick,0x5080,1000,0,0x0,0,0x1000\n");
    folds("main;(unresolved) 3\nnewer 1\nparse 1\n");
}

static void inlined_functions_have_frames_unless_asked_not_to(void)
{
    static const char log[] = INLINED_HEAD "tick,0x4010,1000,0,0x0,0\n"
                                           "tick,0x400f,1000,0,0x0,0\n"
                                           "tick,0x4020,1000,0,0x0,0\n"
                                           "tick,0x1000,1000,0,0x0,0,0x4020\n";

    import(log);
    folds("main;(unresolved) 1\ntop 1\ntop;parse 1\ntop;parse;leaf 1\ntop;parse;leaf;main 1\n");
    import_bytes(log, strlen(log), true);
    folds("main;(unresolved) 1\ntop 3\ntop;main 1\n");
}

static void has_lines(const char *name, const char *expected)
{
    const struct report_node *node = node_of(name);
    struct sim_text text = {0};

    for (uint32_t i = 0; i < node->line_count; i++)
        sim_text_printf(&text, "[%d: %d]", node->lines[i].line, (int)node->lines[i].hits);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text), expected);
    sim_text_free(&text);
}

static void hits_have_lines(void)
{
    static const char log[] = INLINED_HEAD "tick,0x4010,1000,0,0x0,0\n"
                                           "tick,0x400f,1000,0,0x0,0\n"
                                           "tick,0x400f,1000,0,0x0,0\n"
                                           "tick,0x4000,1000,0,0x0,0\n";

    import(log);
    has_lines("top", "[1: 1]");
    has_lines("leaf", "[3: 1]");
    has_lines("parse", "[4: 2]");
    has_lines("main", "");
    has_lines("(unresolved)", "");
    import_bytes(log, strlen(log), true);
    has_lines("top", "[1: 1][2: 3]");
}

static void code_may_inline_itself_or_an_unknown_function(void)
{
    import(HEAD "code-creation,JS,13,4,0x4000,64,fib /a.js:1:5,0x30,*\n"
                "code-source-info,0x4000,7,0,9,C0O0I1,FO1F0O1I0,S0x99\n"
                "tick,0x4000,1000,0,0x0,0\n");
    folds("fib;fib;(unresolved) 1\n");
}

#define WHERE "</b.js:3:1> inlined at </a.js:5:1> inlined at </a.js:2:4>"

static void deopts_go_to_the_optimised_function(void)
{
    static const char *const reasons[] = {"code dependencies", "deopt-lazy"};
    static const char *const places[] = {"/b.js:3;/a.js:5;/a.js:2", "0"};

    import(INLINED_HEAD "tick,0x4010,1000,0,0x0,0,0x1000\n"
                        "code-deopt,5,96,0x4000,1,2,dependency-change," WHERE ",code dependencies\n"
                        "code-deopt,6,96,0x4000,-1,-1,deopt-lazy,<unknown>,(unknown)\n"
                        "code-deopt,7,96,0x9000,1,2,deopt-eager," WHERE ",wrong map\n"
                        "tick,0x4000,1000,0,0x0,0,0x1000\n");
    folds("main;(unresolved) 1\nmain;top 1\nmain;top;parse;leaf 1\n");
    CU_ASSERT_EQUAL(counter("unplaced_deopts"), 1);

    const struct report_node *top = node_of("top");
    CU_ASSERT_EQUAL_FATAL(top->deopt_count, 2);
    for (size_t i = 0; i < 2; i++) {
        CU_ASSERT_STRING_EQUAL(top->deopts[i].reason, reasons[i]);
        CU_ASSERT_EQUAL(top->deopts[i].count, 1);
        expect_string(report_deopt_frames(result.profile, &top->deopts[i]), places[i]);
    }
}

static void names_are_told_from_scripts(void)
{
    static const struct {
        const char *logged, *folded, *script;
    } cases[] = {
        {" /x y.js:1:2", "(anonymous) 1\n", "/x y.js"},
        {"get x /x y.js:1:2", "get x 1\n", "/x y.js"},
        {"get x my app.js:1:2", "get x 1\n", "my app.js"},
        {"a b node:fs:1:2", "a b 1\n", "node:fs"},
        {"in eval :1:2", "in eval 1\n", ""},
        {" f  :1:2", " f  1\n", ""},
        {" f my app.js:1:2", " f 1\n", "my app.js"},
        {"  my app.js:1:2", "  1\n", "my app.js"},
        {"get /x :1:2", "get /x 1\n", ""},
        {"no place", "no place 1\n", ""},
        {"a,0x1,b /x\\x2Cy.js:1:2", "a,0x1,b 1\n", "/x,y.js"},
        {"one\n\nnew\nfour, /x.js:1:2", "one  new four, 1\n", "/x.js"},
        {"é\\xe9\\u4e00\\ud83d\\ude00\\\\\\q /x.js:1:2", "éé一😀\\\\q 1\n", "/x.js"},
        {"\\ud83d\\x00 /x.js:1:2", "\xef\xbf\xbd\xef\xbf\xbd 1\n", "/x.js"},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        struct sim_text log = {0};

        sim_text_printf(&log,
                        HEAD "code-creation,Script,10,3,0x4000,16, my app.js:1:1,0x40,~\n"
                             "code-creation,JS,13,3,0x3000,16,%s,0x30,*\n"
                             "tick,0x3000,1000,0,0x0,0\n",
                        cases[i].logged);
        import(log.items);
        folds(cases[i].folded);
        CU_ASSERT_STRING_EQUAL(result.profile->functions[result.profile->nodes[1].function].script,
                               cases[i].script);
        sim_text_free(&log);
    }
}

static void newer_kinds_and_marks_are_read(void)
{
    import(HEAD "code-creation,JS,9,3,0x1100,16,a\nb /a.js:7:1,0x30,\n"
                "code-creation,JS,12,3,0x3000,16,c /a.js:8:1,0x40,*'\n"
                "tick,0x3000,1000,0,0x0,0,0x1100\n");
    folds("a b;c 1\n");
}

/* Each release's include/node has its list of states. */
static void states_are_those_of_the_version(void)
{
    static const struct {
        const char *version, *states;
    } cases[] = {
        {"6,2", "js gc compiler other external idle parser bytecode_compiler "},
        {"6,8", "js gc parser bytecode_compiler compiler other external idle "},
        {"7,9", "js gc parser bytecode_compiler compiler other external idle "},
        {"8,1", "js gc parser bytecode_compiler compiler other external atomics_wait idle "},
        {"14,1", "js gc parser bytecode_compiler compiler other external atomics_wait idle logging "
                 "idle_external "},
    };

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        const char *name = cases[i].states;

        for (int number = 0; *name; number++, name = strchr(name, ' ') + 1) {
            SIM_AUTO struct sim_text log = {0};
            size_t state = 0;

            sim_text_printf(&log, "v8-version,%s,0,0,0\ntick,0x7000,1,0,0x0,%d\n", cases[i].version,
                            number);
            import(log.items);
            while (!result.profile->state_hits[state])
                state++;

            const char *found = result.profile->state_names[state];
            CU_ASSERT(strlen(found) == strcspn(name, " ") && !strncmp(found, name, strlen(found)));
            CU_ASSERT_EQUAL(strcmp(result.profile->functions[1].name, "(idle)") == 0,
                            strncmp(name, "idle", 4) == 0);
        }
    }
}

static void names_are_spelt_as_the_version_spells_them(void)
{
    import("v8-version,6,2,414,50,0\n"
           "shared-library,\"C:\\node\\node.exe\",0x00400000,0x01fa5000,0\n"
           "profiler,\"begin\",500\n"
           "code-creation,Script,18,1,0x1000,256,\" C:\\new.js:1:1\",0x10,~\n"
           "code-creation,LazyCompile,1,2,0x2000,256,\"a,\"q\" C:\\new.js:4:9\",0x20,*\n"
           "code-creation,LoadIC,12,3,0x3000,16,\"length\"\n"
           "tick,0x3000,1000,0,0x0,0,0x2008,0x1000\n"
           "tick,0x400000,1000,0,0x0,4\n"
           "code-deopt,5,96,0x2000,-1,85,\"eager\",\"</b.js:5:1>\",\"wrong map\"\n");
    folds("(anonymous);a,\"q\";length 1\nnode.exe 1\n");
    CU_ASSERT_EQUAL(result.profile->interval_ns, 500000);
    CU_ASSERT_STRING_EQUAL(result.profile->functions[node_of("a,\"q\"")->function].script,
                           "C:\\new.js");
    CU_ASSERT_STRING_EQUAL(node_of("a,\"q\"")->deopts[0].reason, "wrong map");

    import("v8-version,6,8,275,32,-node.58,0\n"
           "code-creation,LazyCompile,0,2,0x2000,256,a\\x2C\\xffffffe9 /a.js:4:9,0x20,*\n"
           "code-creation,RegExp,4,3,0x3000,16,\"x\"\n"
           "tick,0x3000,1000,0,0x0,0,0x2008\n");
    folds("a,é;\"x\" 1\n");
}

/* A function of this program, under the name that a C++ compiler would give it. */
__attribute__((used)) static int probe(int number) __asm__("_ZN4demo5probeEi");
static int probe(int number)
{
    return number + 1;
}

static void a_library_gives_its_symbol_or_else_its_name(void)
{
    SIM_AUTO struct sim_text log = {0};
    Dl_info own;

    CU_ASSERT_FATAL(dladdr((void *)(uintptr_t)probe, &own));

    size_t address = 0x70000000 + ((uintptr_t)probe - (uintptr_t)own.dli_fbase);
    sim_text_printf(&log,
                    HEAD "shared-library,/no/lib\\x2Czip.so,0x7f000000,0x7f000010,0\n"
                         "shared-library,/no/lib\\x2Czip.so,0x7f000000,0x7f000100,0\n"
                         "shared-library,/proc/self/exe,0x70000000,0x7e000000,0\n"
                         "shared-library,00008000-00009000,0x8000,0x9000,0\n"
                         "tick,0x%zx,1,0,0x0,0,0x1000\n"
                         "tick,0x7f0000ff,2,0,0x0,6,0x%zx,0x1000\n"
                         "tick,0x7f000100,3,0,0x0,0,0x1000\n"
                         "tick,0x8000,4,0,0x0,0,0x1000\n"
                         "tick,0x7f000000,5,0,0x0,8\n",
                    address + 1, address);
    import(log.items);
    folds("(idle) 1\nmain;(unresolved) 2\nmain;demo::probe(int) "
          "1\nmain;demo::probe(int);lib,zip.so 1\n");
}

static void harmless_lines_are_passed_over(void)
{
    static const char log[] = HEAD "\n"
                                   "shared-library,/node,0x1000,0x2000,0\n"
                                   "shared-library,/node,0x1000,0x9000,0\n"
                                   "shared-library-end\n"
                                   "new,MemoryChunk,0x1,2\n"
                                   "LoadIC,0x1,2\n"
                                   "\n"
                                   "tick,0x2000,1000,0,0x0,0,0x1000\n"
                                   "profiler,end";
    struct sim_text windows = {0};

    import(log);
    folds("main;parse 1\n");
    CU_ASSERT(counter("unknown_records") == 1 && counter("damaged_lines") == 0);

    sim_text_add(&windows, "\xef\xbb\xbf");
    for (const char *at = log; *at; at++)
        sim_text_printf(&windows, "%s%c", *at == '\n' ? "\r" : "", *at);
    sim_text_add(&windows, "\r");
    import(windows.items);
    folds("main;parse 1\n");
    sim_text_free(&windows);
}

static void a_long_line_is_read_and_an_endless_one_is_damaged(void)
{
    static const char zeros[1000000];
    struct sim_text log = {0};

    sim_text_printf(&log, HEAD "script-source,1,a,%1000000s\n", "x");
    for (int i = 0; i < 70; i++)
        sim_text_append(&log, zeros, sizeof zeros);
    sim_text_add(&log, "\ntick,0x2000,1000,0,0x0,0\n");
    import_bytes(log.items, log.count, false);
    folds_with_damage("parse 1\n", 1);
    CU_ASSERT_EQUAL(result.first_damaged_line, 6);
    CU_ASSERT_STRING_EQUAL(result.first_damage, "longer than 64 MiB");
    sim_text_free(&log);
}

static void repeated_callers_mean_what_they_do_now(void)
{
    import(HEAD "tick,0x2000,1,0,0x0,0,0x7001,0x1000\n"
                "tick,0x2000,2,0,0x0,0,0x7001,0x1000\n"
                "shared-library,/no/lib.so,0x7000,0x7100,0\n"
                "tick,0x2000,3,0,0x0,0,0x7001,0x1000\n"
                "code-creation,JS,10,3,0x7000,16,late /a.js:9:1,0x30,~\n"
                "code-source-info,0x7000,7,0,9,C0O0,,S0x20S0x20S0x20\n"
                "tick,0x1000,4,0,0x0,0,0x7001,0x1000\n"
                "tick,0x2000,5,0,0x0,0,0x7001,0x1000\n"
                "tick,0x2010,6,0,0x0,0,-1000\n"
                "tick,0x3010,7,0,0x0,0,-1000\n");
    folds("main;late;main 1\nmain;late;parse 1\nmain;lib.so;parse 1\nmain;parse 3\n"
          "parse;(unresolved) 1\n");
    CU_ASSERT_EQUAL(counter("skipped_frames"), 2);
}

static void an_address_has_up_to_sixteen_digits_of_either_case(void)
{
    import(HEAD "code-creation,JS,10,3,0xfedcba9876543200,256,high /a.js:9:1,0x30,~\n"
                "code-creation,JS,10,3,0xabcdef012345600,256,low /a.js:9:9,0x40,~\n"
                "tick,0xFEDCBA9876543210,1,0,0x0,0,0xAbCdEf012345678,0x0000001000,0x1000\n"
                "tick,0x2000,2,0,0x0,0,0x00000000000001000,0x0000001000,0x1000\n"
                "tick,0x2000,3,0,0x0,0,0x100g,0x0000001000,0x1000\n"
                "tick,0x2000,4,0,0x0,0,0x100:,0x0000001000,0x1000\n"
                "tick,0x2000,5,0,0x0,0,0x,0x0000001000,0x1000\n");
    folds_with_damage("main;main;low;high 1\n", 4);
}

SUITE(TEST(tiers_share_a_node), TEST(bytecode_frames_are_not_return_addresses),
      TEST(handlers_are_hidden_and_builtins_are_not), TEST(states_give_frames_and_counts),
      TEST(a_callback_replaces_the_pc_and_the_top_of_stack_is_ignored),
      TEST(frames_may_be_relative), TEST(a_stack_of_255_callers_is_truncated),
      TEST(code_moves_is_replaced_and_is_deleted),
      TEST(inlined_functions_have_frames_unless_asked_not_to), TEST(hits_have_lines),
      TEST(code_may_inline_itself_or_an_unknown_function),
      TEST(deopts_go_to_the_optimised_function), TEST(names_are_told_from_scripts),
      TEST(newer_kinds_and_marks_are_read), TEST(states_are_those_of_the_version),
      TEST(names_are_spelt_as_the_version_spells_them),
      TEST(a_library_gives_its_symbol_or_else_its_name), TEST(harmless_lines_are_passed_over),
      TEST(a_long_line_is_read_and_an_endless_one_is_damaged),
      TEST(repeated_callers_mean_what_they_do_now),
      TEST(an_address_has_up_to_sixteen_digits_of_either_case))
