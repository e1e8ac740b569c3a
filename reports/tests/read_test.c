/* The readers, and the distance between what they read. */
#include "fixture.h"
#include "report/distance.h"
#include "report/read.h"

#include <pthread.h>

#define NODE(id, name, members) \
    "{\"callFrame\":{\"functionName\":\"" name "\"},\n\"id\":" #id members "}"
#define NODES(nodes, members) "{\"nodes\":[" nodes "]" members "}"

#define FOLDED "main 2\nmain;parse 3\n"
/* By its hit counts, it is the same as FOLDED. */
#define CPUPROFILE(members)                                                                        \
    NODES(NODE(1, "(root)", ",\"children\":[7]") "," NODE(3, "parse", ",\"hitCount\":3") "," NODE( \
              7, "main", ",\"hitCount\":2,\"children\":[3]"),                                      \
          members)

static struct report_profile *read_text(const char *text)
{
    const struct report_reader *reader = report_reader_of("", text, strlen(text));

    return must(report_read(reader ? reader : &report_folded_reader,
                            &(struct report_input){.text = text, .size = strlen(text)}));
}

/* Returns the distance. `rows`, unless NULL, is the stacks that differ and the count of all. */
static double compare(const char *a_text, const char *b_text, const char *rows)
{
    struct report_profile *a = read_text(a_text), *b = read_text(b_text);
    struct report_comparison *comparison = must(report_compare(a, b, false));
    double distance = comparison->distance;
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));

    for (size_t i = 0; i < comparison->difference_count; i++) {
        const struct report_difference *row = &comparison->differences[i];
        char *path = must(report_stacks_path(comparison->stacks, row->stack));

        fprintf(out, "%s %g %g %+g\n", path, row->a, row->b, row->change);
        free(path);
    }
    fprintf(out, "of %zu", comparison->stack_count);
    fclose(out);
    if (rows)
        expect_string(text, rows);
    else
        free(text);
    report_comparison_free(comparison);
    report_profile_free(a);
    report_profile_free(b);
    return distance;
}

static void refused_bytes(const char *path, const char *text, size_t size, const char *place,
                          const char *message)
{
    struct report_input input = {.text = text, .size = size};
    unsigned line = 1, column = 1;
    char found[32];

    CU_ASSERT_PTR_NULL(report_read(report_reader_of(path, "", 0), &input));
    for (size_t i = 0; i < input.error_offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    snprintf(found, sizeof found, "%u:%u", line, column);
    expect_string(strdup(found), place);
    CU_ASSERT_PTR_NOT_NULL(strstr(input.error, message));
}

#define REFUSED(path, place, message, text) \
    refused_bytes(path, text, sizeof(text) - 1, place, message)

static const struct report_reader *reader_of(const char *path, const char *text)
{
    return report_reader_of(path, text, strlen(text));
}

static void the_text_comes_before_the_extension(void)
{
    const struct report_reader *json = must((void *)reader_of("a.cpuprofile", "a 1"));

    CU_ASSERT_PTR_NOT_EQUAL(json, &report_folded_reader);
    CU_ASSERT_PTR_EQUAL(reader_of("a.folded", " {\n\"nodes\" :"), json);
    CU_ASSERT_PTR_EQUAL(reader_of("a", "[\n{\"pid\":"), json);
    CU_ASSERT_PTR_EQUAL(reader_of("a.Collapsed.GZ", "{\"a 1"), &report_folded_reader);
    CU_ASSERT_PTR_NULL(reader_of("a", "{main};a 1"));
    CU_ASSERT_PTR_NULL(reader_of("a", "\n\n[unknown];a 1\n[unknown];b 1"));
}

static void the_largest_difference_comes_first(void)
{
    static const char a[] = "a 5\na;b 3\nc 2\n", b[] = "a 20\na;b 30\nd 50\n";

    CU_ASSERT_EQUAL(compare(a, b, "d 0 0.5 +0.5\na 0.5 0.2 -0.3\nc 0.2 0 -0.2\nof 4"), 0.5);
    CU_ASSERT_EQUAL(compare(b, a, NULL), 0.5);
    CU_ASSERT_EQUAL(compare(a, "e 1", NULL), 1);
}

static void shares_are_exact(void)
{
    static const char huge[] = "a 18446744073709551614\nb 1";

    CU_ASSERT_EQUAL(compare("a 7\nb 3", "a 8\nb 2", NULL), 0.1);
    CU_ASSERT_EQUAL(compare(huge, huge, "of 2"), 0);
    CU_ASSERT(compare(huge, "a 18446744073709551613\nb 2", NULL) > 0);
}

static void blanks_around_a_name_do_not_count(void)
{
    CU_ASSERT_EQUAL(compare(" a ;\tb  1\r\n\r\na; ;c 1", "a;b 1\na;(anonymous);c 1", "of 2"), 0);
}

static void folded_stacks_as_other_tools_write_them(void)
{
    static const char *const alike[] = {
        "# made by a tool\n#\n# total 5\n#note\n" FOLDED,
        "Attaching 1 probe...\n" FOLDED,
        "main 0.5\nmain;parse 0.750",
        "main 2.\nmain;parse 3.0",
        "main 0.00000002\nmain;parse 0.00000003000000000004",
        "main 2000000000000000000.25\nmain;parse 3000000000000000000",
    };

    for (size_t i = 0; i < sizeof alike / sizeof *alike; i++)
        CU_ASSERT_EQUAL(compare(FOLDED, alike[i], "of 2"), 0);
    compare("#p 1\n 3", "step 2\t1", "step 2 0 1 +1\n(root) 0.75 0 -0.75\n#p 0.25 0 -0.25\nof 3");
}

/* Its types are space in bytes, which is the default, and then x. Location 7 is g inlined in f, and
 * location 8 has no symbol. The first sample is packed, and the second is not. */
#define PPROF_STRINGS \
    "\x32\0"          \
    "\x32\5space"     \
    "\x32\5bytes"     \
    "\x32\1f"         \
    "\x32\1g"         \
    "\x32\6/a/lib"    \
    "\x32\1x"
#define PPROF_TYPES      \
    "\x0a\4\x08\1\x10\2" \
    "\x0a\2\x08\6"       \
    "\x70\1"
#define PPROF_TABLES                                 \
    "\x2a\6\x08\1\x10\3\x28\4"                       \
    "\x2a\4\x08\2\x18\4"                             \
    "\x1a\4\x08\1\x28\5"                             \
    "\x22\x0c\x08\7\x22\4\x08\2\x10\x09\x22\2\x08\1" \
    "\x22\4\x08\x08\x10\1"
#define PPROF_SAMPLES                \
    "\x12\x08\x0a\2\x08\7\x12\2\3\1" \
    "\x12\6\x08\7\x10\5\x10\1"

static void pprof_in_any_order_and_packing(void)
{
    static const char bytes[] = PPROF_SAMPLES PPROF_TABLES PPROF_TYPES PPROF_STRINGS;
    struct report_input input = {.text = bytes, .size = sizeof bytes - 1};
    struct report_profile *profile =
        must(report_read(must((void *)report_reader_of("", bytes, input.size)), &input));
    const struct report_node *g = &profile->nodes[2];

    expect_string(written(report_write_folded, profile), "f;g 5\nf;g;lib 3\n");
    CU_ASSERT_STRING_EQUAL(input.unit, "bytes");
    CU_ASSERT(g->inlined && g->line_count == 1 && g->lines[0].line == 9);
    CU_ASSERT(!profile->nodes[1].inlined && profile->functions[1].line == 4);
    report_profile_free(profile);
}

static void bad_pprof_is_refused(void)
{
    REFUSED(".pb.gz", "3:6", "cut short", PPROF_TYPES "\x32\5sp");
    REFUSED(".pb", "1:1", "no table of strings", PPROF_TYPES);
    REFUSED(".pb", "1:1", "no type of sample", PPROF_STRINGS);
    REFUSED(".pb", "1:3", "names a location", PPROF_SAMPLES PPROF_TYPES PPROF_STRINGS);
    REFUSED(".pb", "1:3", "too few values", "\x12\0" PPROF_TYPES PPROF_STRINGS);
    REFUSED(".pb", "1:3", "negative",
            "\x12\x0b\x10\xff\xff\xff\xff\xff\xff\xff\xff\xff\1" PPROF_TYPES PPROF_STRINGS);
}

#define CHUNK(members) \
    "{\"name\":\"ProfileChunk\",\"args\":{\"data\":{\"cpuProfile\":" members "}}}"

static void bad_traces_are_refused(void)
{
    REFUSED(".json", "1:16", "no CPU profile", "{\"traceEvents\":[{\"name\":\"RunTask\"}]}");
    REFUSED(".json", "1:2", "cut short", "[{");
    REFUSED(".json", "3:4", "no node has",
            "[" CHUNK(NODES(NODE(1, "r", ""), "")) "," CHUNK("{\"samples\":\n[1,2]}") "]");
    REFUSED(".json", "2:1", "must be a list", "[" CHUNK("{\"nodes\":\n7}") "]");
}

static void bad_folded_stacks_are_refused(void)
{
    REFUSED(".folded", "2:5", "digits only", "a 1\na;b 1,500\nc 1");
    REFUSED(".folded", "1:3", "digits only", "a -1");
    REFUSED(".folded", "1:1", "must end in a count", "main");
    REFUSED(".folded", "1:1", "no stack", "12");
    REFUSED(".folded", "1:3", "two count columns", "a 10 30\nb\t0.5\t7");
    REFUSED(".folded", "1:3", "count is more than", "a 18446744073709551616");
    REFUSED(".folded", "2:3", "add up", "a 18446744073709551615\nb 1");
    REFUSED(".folded", "1:6", "zero byte", "abc 1\0");
}

static void samples_come_before_hit_counts(void)
{
    CU_ASSERT_EQUAL(compare(FOLDED, CPUPROFILE(",\"samples\":[]"), NULL), 0);
    CU_ASSERT_EQUAL(compare(FOLDED, CPUPROFILE(",\"samples\":[3,3,3,3,7]"), NULL), 0.2);
}

static void a_node_may_name_its_parent(void)
{
    static const char parents[] =
        NODES(NODE(1, "r", "") "," NODE(2, "main", ",\"parent\":1"), ",\"samples\":[2]");

    CU_ASSERT_EQUAL(compare(FOLDED, parents, NULL), 0.6);
}

static void bad_cpuprofiles_are_refused(void)
{
    static const char file[] = "a.cpuprofile";

    REFUSED(file, "2:1", "JSON", "{\"nodes\":\n]");
    REFUSED(file, "1:1", "needs 'nodes'", "{}");
    REFUSED(file, "1:11", "needs an 'id'", NODES("4", ""));
    REFUSED(file, "1:11", "callFrame", NODES("{\"id\":1}", ""));
    REFUSED(file, "2:20", "no node has", NODES(NODE(1, "r", ",\"children\":[9]"), ""));
    REFUSED(file, "2:20", "cycle", NODES(NODE(1, "r", ",\"children\":[1]"), ""));
    REFUSED(file, "2:9", "cycle",
            NODES(NODE(1, "r", "") "," NODE(2, "a", ",\"children\":[2]"), ""));
    REFUSED(file, "3:20", "second parent",
            NODES(NODE(1, "r", ",\"children\":[2]") "," NODE(2, "a", ",\"children\":[2]"), ""));
    REFUSED(file, "3:6", "earlier node", NODES(NODE(1, "r", "") "," NODE(1, "a", ""), ""));
    REFUSED(file, "2:19", "hitCount", NODES(NODE(1, "r", ",\"hitCount\":1.5"), ""));
    REFUSED(file, "3:15", "no node has", NODES(NODE(1, "r", ""), ",\n\"samples\":[1, 2]"));
}

static void *compare_deep_stacks(void *distance)
{
    char *texts[2];
    size_t sizes[2];
    FILE *folded = must(open_memstream(&texts[0], &sizes[0]));
    FILE *json = must(open_memstream(&texts[1], &sizes[1]));

    fputs("{\"samples\":[50000],\"nodes\":[" NODE(0, "", ""), json);
    for (int i = 1; i <= 50000; i++) {
        fprintf(folded, "%s%d", i > 1 ? ";" : "", i);
        fprintf(json, ",{\"id\":%d,\"parent\":%d,\"callFrame\":{\"functionName\":\"%d\"}}", i,
                i - 1, i);
    }
    fputs(" 1", folded);
    fputs("]}", json);
    fclose(folded);
    fclose(json);
    *(double *)distance = compare(texts[0], texts[1], "of 1");
    free(texts[0]);
    free(texts[1]);
    return NULL;
}

static void deep_stacks_need_little_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    double distance = 1;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    CU_ASSERT_FATAL(pthread_create(&thread, &attributes, compare_deep_stacks, &distance) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    CU_ASSERT_EQUAL(distance, 0);
}

SUITE(TEST(the_text_comes_before_the_extension), TEST(folded_stacks_as_other_tools_write_them),
      TEST(pprof_in_any_order_and_packing), TEST(bad_pprof_is_refused),
      TEST(bad_traces_are_refused), TEST(the_largest_difference_comes_first),
      TEST(shares_are_exact), TEST(blanks_around_a_name_do_not_count),
      TEST(bad_folded_stacks_are_refused), TEST(samples_come_before_hit_counts),
      TEST(a_node_may_name_its_parent), TEST(bad_cpuprofiles_are_refused),
      TEST(deep_stacks_need_little_stack))
