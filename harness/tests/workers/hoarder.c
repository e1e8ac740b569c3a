/* A profsim whose profiler keeps state in the place that $PLACE names, and fails if it finds what
 * an earlier run left there. $CLAIM has it deny that it keeps any, and $HUGE makes it too large for
 * a snapshot. At the end it prints how often it has forked. */
#include "profsim.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE ((size_t)4096)
#define PAGES 64
#define RW (PROT_READ | PROT_WRITE)

int hoard_count(void);
void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

static struct {
    unsigned forks, runs;
} * shared;
static char data[PAGES * PAGE] = {[PAGE] = 1}, bss[PAGES * PAGE * 64];
static char *block, *mapping, *file_mapping, *read_only, *on_stack;
static _Thread_local int thread_local_count;
static int global_count, kept_fd, first_random;

static char *map(size_t bytes, int protection, int flags, int fd)
{
    return mmap(NULL, bytes, protection, flags | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

/* Every fourth run moves on to another page, so some are first written long after the start. */
static bool marks(volatile char *pages, size_t stride, char original)
{
    volatile char *at = pages + shared->runs / 4 % PAGES * stride + 8;

    return (*at)++ == original;
}

/* Each place says whether it is as main left it, and changes that. */
/* clang-format off */
static bool in_global(void) { return global_count++ == 0; }
static bool in_local(void) { static int count; return count++ == 0; }
static bool in_data(void) { return data[PAGE] == 1 && marks(data, PAGE, 0); }
static bool in_bss(void) { return marks(bss, sizeof bss / PAGES, 0); }
static bool in_block(void) { return marks(block, PAGE, 'b'); }
static bool in_mapping(void) { return marks(mapping, PAGE, 'm'); }
static bool in_file_mapping(void) { return marks(file_mapping, PAGE, 'f'); }
static bool in_stack(void) { return marks(on_stack, PAGE, 's'); }
static bool in_thread_local(void) { return thread_local_count++ == 0; }
static bool in_library(void) { return hoard_count() == 0; }
static bool in_rand(void) { return rand() == first_random; }
static bool in_environment(void) { return !getenv("HOARD") && setenv("HOARD", "", 1) == 0; }
static bool in_umask(void) { return umask(077) == 022; }
static bool in_closed_descriptor(void) { return close(kept_fd) == 0; }
static bool in_folder(void) { return access("a.yaml", F_OK) == 0 && chdir("/") == 0; }
static bool in_unmapped(void) { return marks(mapping, 0, 'm') && munmap(mapping, PAGE) == 0; }
static bool in_protected(void) { return marks(mapping, 0, 'm') && !mprotect(mapping, PAGE, 0); }
/* clang-format on */

static bool in_descriptor(void)
{
    return fcntl(100, F_GETFD) < 0 && dup2(kept_fd, 100) == 100;
}

static bool in_replaced_descriptor(void)
{
    int other = open("/dev/null", O_RDONLY);

    return lseek(kept_fd, 0, SEEK_END) > 0 && dup2(other, kept_fd) == kept_fd && close(other) == 0;
}

static bool in_new_mapping(void)
{
    char *hole = (char *)0x7000000; /* where neither Linux nor a sanitizer puts anything */

    return mmap(hole, PAGE, RW, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == hole;
}

static bool in_break(void)
{
    char *added = sbrk((intptr_t)PAGE);

    /* Just below lies unused room, or an earlier run's page. */
    return added[-1] == 0 && ++added[PAGE - 1] == 1;
}

static bool in_opened_library(void)
{
    return !dlopen("libanl.so.1", RTLD_NOW | RTLD_NOLOAD) && dlopen("libanl.so.1", RTLD_NOW);
}

static bool in_discarded(void)
{
    return mapping[0] == 'm' && madvise(mapping, PAGE, MADV_DONTNEED) == 0;
}

static bool in_read_only(void)
{
    return mprotect(read_only, PAGE, RW) == 0 && marks(read_only, 0, 0) &&
           mprotect(read_only, PAGE, PROT_READ) == 0;
}

static bool in_deadlock(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    return pthread_mutex_trylock(&lock) == 0 && pthread_mutex_lock(&lock) == 0;
}

static atomic_int racing_count;

static void *add_one(void *unused)
{
    atomic_store(&racing_count, atomic_load(&racing_count) + 1);
    return unused;
}

/* It fails only if an update is lost. */
static bool in_race(void)
{
    pthread_t other;

    if (pthread_create(&other, NULL, add_one, NULL) != 0)
        return true;
    add_one(NULL);
    pthread_join(other, NULL);
    return racing_count == 2;
}

static bool in_crash(void)
{
    if (!in_race())
        abort();
    return true;
}

#define ROW(name)        \
    {                    \
#name, in_##name \
    }
static const struct {
    const char *name;
    bool (*is_fresh)(void);
} places[] = {
    ROW(global),
    ROW(local),
    ROW(data),
    ROW(bss),
    ROW(block),
    ROW(mapping),
    ROW(file_mapping),
    ROW(stack),
    ROW(thread_local),
    ROW(library),
    ROW(rand),
    ROW(environment),
    ROW(umask),
    ROW(descriptor),
    ROW(new_mapping),
    ROW(break),
    ROW(opened_library),
    ROW(closed_descriptor),
    ROW(replaced_descriptor),
    ROW(folder),
    ROW(unmapped),
    ROW(protected),
    ROW(discarded),
    ROW(read_only),
    ROW(deadlock),
    ROW(race),
    ROW(crash),
};

static int setup(const struct profsim_settings *settings)
{
    const char *place = getenv("PLACE");

    (void)settings;
    shared->runs++;
    for (size_t i = 0; place && i < sizeof places / sizeof *places; i++)
        if (strcmp(places[i].name, place) == 0)
            return !places[i].is_fresh();
    return 1;
}

static void count_fork(void)
{
    shared->forks++;
}

__attribute__((constructor)) static void construct(void)
{
    shared = (void *)map(PAGE, RW, MAP_SHARED, -1);
    block = memset(malloc(PAGES * PAGE), 'f', PAGES * PAGE);
    kept_fd = memfd_create("hoard", 0);
    if (write(kept_fd, block, PAGES * PAGE) < 0)
        abort();
    memset(block, 'b', PAGES * PAGE);
    file_mapping = map(PAGES * PAGE, RW, MAP_PRIVATE, kept_fd);
    read_only = map(PAGE, PROT_READ, MAP_PRIVATE, -1);
    mapping = memset(map(PAGES * PAGE, RW, MAP_PRIVATE, -1), 'm', PAGES * PAGE);
    if (getenv("HUGE"))
        map((size_t)2 << 30, PROT_NONE, MAP_PRIVATE, -1);
    sbrk((intptr_t)PAGE); /* A sanitizer's malloc leaves nothing below the break. */
    first_random = rand();
    srand(1);
    umask(022);
    pthread_atfork(count_fork, NULL, NULL);
}

int main(int argc, char **argv)
{
    const struct profsim_adapter adapter = {
        .name = "hoarder", .claims = getenv("CLAIM") ? PROFSIM_NO_STATIC_STATE : 0, .setup = setup};
    char frame[PAGES * PAGE];

    on_stack = memset(frame, 's', sizeof frame);

    int status = profsim_main(argc, argv, &adapter);
    on_stack = NULL;
    fprintf(stderr, "forks %u %s\n", shared->forks,
            __sanitizer_set_death_callback ? "sanitized" : "");
    return status;
}
