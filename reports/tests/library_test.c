/* libprofreport's public face, on profiles that the real core makes from recorded ticks. */
#include "profreport.h"
#include "suite.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* f takes one tick with no tag, and then two under tag 1. */
static struct prof_profile *record_on(bool cpu_time, const char *title)
{
    static const uintptr_t pc = 0x1004;
    struct prof_isolate *isolate = NULL;
    struct prof_profile *profile = NULL;

    CU_ASSERT_FATAL(
        prof_isolate_create(&(struct prof_options){.offline = true, .cpu_time = cpu_time},
                            &isolate) == PROF_OK);
    prof_code_created(isolate,
                      &(struct prof_code){.start = 0x1000, .size = 16, .function.name = "f\xff"});
    prof_profile_start(isolate, title, NULL);
    for (uint64_t ms = 1; ms <= 3; ms++)
        prof_replay_tick(isolate,
                         &(struct prof_raw_tick){
                             .time_ns = ms * 1000000, .addresses = &pc, .count = 1, .tag = ms > 1});
    CU_ASSERT_FATAL(prof_profile_stop(isolate, title, &profile) == PROF_OK);
    prof_isolate_destroy(isolate);
    return profile;
}

static struct prof_profile *record(const char *title)
{
    return record_on(false, title);
}

static void expect_output(const struct profreport_input *inputs, size_t count,
                          enum profreport_format format, const char *expected)
{
    static const char *const tags[] = {NULL, "io"};
    struct profreport_options options = {.format = format, .tag_names = tags, .tag_name_count = 2};
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    CU_ASSERT_EQUAL(profreport_write(out, inputs, count, &options), 0);
    fclose(out);
    CU_ASSERT_PTR_NOT_NULL(strstr(text, expected));
    free(text);
}

static void the_core_counts_tags_by_node(void)
{
    struct prof_profile *profile = record("a");
    struct prof_node node = {0};

    prof_profile_node(profile, 1, &node);
    CU_ASSERT(node.hits == 3 && node.tag_count == 1 && node.tags[0].tag == 1 &&
              node.tags[0].hits == 2);
    prof_profile_free(profile);
}

static void profiles_are_summed_by_title(void)
{
    struct prof_profile *a = record("a"), *b = record("b");
    struct profreport_input inputs[] = {{.profile = a}, {.profile = a}, {.profile = b}};

    expect_output(inputs, 1, PROFREPORT_TEXT, "tag \"io\"");
    expect_output(inputs, 2, PROFREPORT_FOLDED, "f\xff 6\n");
    expect_output(inputs, 3, PROFREPORT_FOLDED, "a;f\xff 6\nb;f\xff 3\n");
    expect_output(inputs, 1, PROFREPORT_CPUPROFILE, "\"f\\ufffd\"");
    expect_output(inputs, 1, PROFREPORT_CPUPROFILE, "\"timeDeltas\":[1000,1000,1000]");
    prof_profile_free(a);
    prof_profile_free(b);
}

static bool pprof_holds(const struct prof_profile *profile, const char *text)
{
    struct profreport_options options = {.format = PROFREPORT_PPROF};
    FILE *file = tmpfile();
    char bytes[1024] = "";

    CU_ASSERT_EQUAL(
        profreport_write(file, &(struct profreport_input){.profile = profile}, 1, &options), 0);
    lseek(fileno(file), 0, SEEK_SET);

    gzFile zipped = gzdopen(dup(fileno(file)), "r");
    CU_ASSERT(gzread(zipped, bytes, sizeof bytes) > 0);
    gzclose(zipped);
    fclose(file);
    return memmem(bytes, sizeof bytes, text, strlen(text)) != NULL;
}

/* Nothing drains a ring of one slot, so three of four ticks are lost. */
static void every_format_shows_lost_ticks(void)
{
    struct prof_options options = {.interval_ns = UINT64_C(3600000000000), .ring_ticks = 1};
    struct prof_isolate *isolate = NULL;
    struct prof_thread *thread = NULL;
    struct prof_profile *profile = NULL;

    CU_ASSERT_FATAL(prof_isolate_create(&options, &isolate) == PROF_OK);
    prof_thread_attach(isolate, &(struct prof_thread_fields){0}, &thread);
    CU_ASSERT_FATAL(prof_profile_start(isolate, "a", NULL) == PROF_OK);
    for (int i = 0; i < 4; i++)
        raise(SIGPROF);
    CU_ASSERT_FATAL(prof_profile_stop(isolate, "a", &profile) == PROF_OK);
    prof_thread_detach(thread);
    prof_isolate_destroy(isolate);

    struct profreport_input inputs[] = {{.profile = profile}, {.profile = profile}};

    expect_output(inputs, 1, PROFREPORT_TEXT, "75.0%    (lost)");
    expect_output(inputs, 2, PROFREPORT_FOLDED, "(lost) 6\n(program) 2\n");
    expect_output(inputs, 1, PROFREPORT_CPUPROFILE, "\"samples\":[2,3,3,3]");
    CU_ASSERT(pprof_holds(profile, "(lost)"));
    prof_profile_free(profile);
}

static void pprof_names_the_clock_of_the_profile(void)
{
    for (int cpu_time = 0; cpu_time < 2; cpu_time++) {
        struct prof_profile *profile = record_on(cpu_time, "a");

        CU_ASSERT_EQUAL(pprof_holds(profile, "cpu"), cpu_time);
        prof_profile_free(profile);
    }
}

static void errors_are_returned(void)
{
    struct prof_profile *profile = record("a");
    struct profreport_input input = {.profile = profile};
    struct profreport_options options = {0};

    for (; options.format <= PROFREPORT_PPROF; options.format++) {
        FILE *full = fopen("/dev/full", "w");

        CU_ASSERT_EQUAL(profreport_write(full, &input, 1, &options), ENOSPC);
        fclose(full);
    }
    CU_ASSERT_EQUAL(profreport_write(stdout, &input, 1, &options), EINVAL);
    CU_ASSERT_EQUAL(profreport_write(NULL, &input, 1, NULL), EINVAL);
    CU_ASSERT_EQUAL(profreport_write(stdout, NULL, 1, NULL), EINVAL);
    prof_profile_free(profile);
}

SUITE(TEST(the_core_counts_tags_by_node), TEST(profiles_are_summed_by_title),
      TEST(every_format_shows_lost_ticks), TEST(pprof_names_the_clock_of_the_profile),
      TEST(errors_are_returned))
