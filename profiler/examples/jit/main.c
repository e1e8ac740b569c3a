/* A small JIT host that profiles itself with libprofcore. docs/embedding.md is its guide. */
#include "files.h"
#include "output.h"
#include "vm.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NS_PER_S 1000000000
#define RATE_MAX_HZ 100000
#define EXIT_USAGE 2

struct settings {
    uint64_t runs, rate_hz;
    enum prof_walker walker;
    const char *cpuprofile_path, *pprof_path;
};

static const char usage[] =
    "usage: jit_host [--work N] [--rate HZ] [--native] [--cpuprofile FILE] [--pprof FILE]\n"
    "  --work N   run the program N times on each thread (default 20000)\n"
    "  --rate HZ  ticks a second for each thread, or 0 to run unprofiled (default 1000)\n"
    "  --native   walk the C frames too\n"
    "  --cpuprofile FILE, --pprof FILE\n"
    "             also write the profile there, in that format\n";

static uint64_t parse_count(const char *flag, const char *text, uint64_t max)
{
    char *end;
    uint64_t count = strtoull(text, &end, 10);

    if (!isdigit((unsigned char)*text) || *end || count > max) {
        fprintf(stderr, "jit_host: %s takes a number from 0 to %" PRIu64 ", not '%s'\n", flag, max,
                text);
        exit(EXIT_USAGE);
    }
    return count;
}

static struct settings parse_flags(int argc, char **argv)
{
    static const struct option flags[] = {{"work", required_argument, NULL, 'w'},
                                          {"rate", required_argument, NULL, 'r'},
                                          {"native", no_argument, NULL, 'n'},
                                          {"cpuprofile", required_argument, NULL, 'c'},
                                          {"pprof", required_argument, NULL, 'p'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct settings settings = {.runs = 20000, .rate_hz = 1000};
    int flag;

    while ((flag = getopt_long(argc, argv, "", flags, NULL)) != -1) {
        if (flag == 'w')
            settings.runs = parse_count("--work", optarg, UINT32_MAX);
        else if (flag == 'r')
            settings.rate_hz = parse_count("--rate", optarg, RATE_MAX_HZ);
        else if (flag == 'n')
            settings.walker = PROF_WALKER_NATIVE;
        else if (flag == 'c')
            settings.cpuprofile_path = optarg;
        else if (flag == 'p')
            settings.pprof_path = optarg;
        else
            break;
    }
    if (flag != -1 || optind < argc) {
        fputs(usage, flag == 'h' ? stdout : stderr);
        exit(flag == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    }
    if (settings.rate_hz == 0 && (settings.cpuprofile_path || settings.pprof_path)) {
        fputs("jit_host: --rate 0 leaves no profile to write\n", stderr);
        exit(EXIT_USAGE);
    }
    return settings;
}

int main(int argc, char **argv)
{
    struct settings settings = parse_flags(argc, argv);
    bool profiled = settings.rate_hz > 0, saved = true;
    struct prof_profile_options listing = {.max_samples =
                                               settings.cpuprofile_path ? PROF_ALL_SAMPLES : 0};
    struct vm vm;

    vm_create(&vm, (struct prof_options){.interval_ns = profiled ? NS_PER_S / settings.rate_hz : 0,
                                         .walker = settings.walker});
    if (profiled)
        vm_check(prof_profile_start(vm.isolate, "jit_host", &listing));
    vm_start(&vm, settings.runs);
    vm_join(&vm);
    if (profiled) {
        struct prof_profile *profile;

        vm_check(prof_profile_stop(vm.isolate, "jit_host", &profile));
        print_profile(profile, vm.isolate);
        saved = save_profile(profile, settings.cpuprofile_path, settings.pprof_path);
        prof_profile_free(profile);
    }
    vm_destroy(&vm);
    return fflush(stdout) == 0 && saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
