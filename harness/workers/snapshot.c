/* A fork shares each page with its parent until it writes to it. That write is a page fault, which
 * getrusage counts, and afterwards /proc/self/pagemap shows the page as this process's own. So the
 * pages that are known to be dirty are saved before each call and restored after it, and others are
 * looked for only when the count has grown. For those, a copy is kept from the start.
 *
 * A hunt takes a fork for each run instead under a sanitizer, Valgrind or gcov, without
 * /proc/self/pagemap or Linux 5.9, and when it passes over crashes or hangs. So it does if the
 * process maps over 1 GiB, a run writes over 32 MiB, or a run changes its folder, or a mapping or
 * descriptor from before it. */
#include "workers/snapshot.h"

#include "sim/memory.h"
#include "sim/os.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    /* Beyond these, a fork is the cheaper. */
    AREAS_MAX = 1024,
    PAGES_MAX = 1 << 18,
    COPIES_MAX = 1 << 15,
    DIRTY_MAX = 1 << 13,
    FILES_MAX = 128,

    SPARE_HEAP_BYTES = 16 << 20,
    SMALL_HEAP_BYTES = 512 << 10, /* of those, the first are in small pages */
    SPARE_STACK_BYTES = 16 << 10,
    SPARE_THREADS = 8,
    SIMULATED_END_BYTES = 4 << 20, /* watched at each end of the simulated memory */
    FIRST_OWN_FD = 200,            /* so that a call's descriptors have their usual numbers */
    RSEQ_BYTES = 32,
};

#define IS_PRESENT (UINT64_C(1) << 63)
#define IS_SWAPPED (UINT64_C(1) << 62)
#define IS_FILE (UINT64_C(1) << 61)
#define IS_EXCLUSIVE (UINT64_C(1) << 56)

extern const ptrdiff_t __rseq_offset __attribute__((weak));
extern void __gcov_init(void *counters) __attribute__((weak));

struct area {
    uintptr_t start, end;
    char modes[4]; /* such as rw-p */
    uint64_t inode;
};

struct areas {
    size_t count;
    struct area items[AREAS_MAX];
};

struct page {
    char *copy; /* if there is none and it is not dirty, it is still its file's, or zero */
    bool dirty;
};

struct dirty_page {
    char *address;
    struct page *page;
    bool zero; /* it is to be cleared, and was not copied */
};

/* The first numbers of /proc/self/statm, in pages. */
struct sizes {
    uint64_t all, resident, shared, text, unused, data;
};

/* It has a mapping of its own, which is not put back. */
static struct snapshot {
    int pagemap, statm, fd_folder;
    long faults; /* before the last scan */
    struct sizes sizes;
    void *heap_end;
    mode_t umask;
    struct sim_span simulated;
    size_t file_count, dirty_count, copy_count;
    struct file {
        int fd;
        dev_t device;
        ino_t inode;
    } files[FILES_MAX]; /* in order, from AT_FDCWD */
    struct areas areas, areas_now;
    struct dirty_page dirty[DIRTY_MAX];
    struct page pages[PAGES_MAX]; /* of each watched area in turn */
    uint64_t entries[PAGE_BYTES];
    char text[AREAS_MAX * 256];
    _Alignas(PAGE_BYTES) char copies[COPIES_MAX][PAGE_BYTES];
} * self;

static bool unavailable;

/* ---- What the kernel holds ---- */

static long count_faults(void)
{
    struct rusage usage;

    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

static struct sizes read_sizes(void)
{
    char text[160] = "", *at = text;
    uint64_t n[6] = {0};

    if (pread(self->statm, text, sizeof text - 1, 0) > 0)
        for (size_t i = 0; i < SIM_COUNT(n); i++)
            n[i] = strtoull(at, &at, 10);
    return (struct sizes){n[0], n[1], n[2], n[3], n[4], n[5]};
}

static bool is_laid_out_as_before(struct sizes sizes)
{
    return sizes.all == self->sizes.all && sizes.data == self->sizes.data;
}

/* It allocates nothing, since the heap may be in ruins. */
static bool read_areas(struct areas *areas)
{
    int fd = open("/proc/self/maps", O_RDONLY);
    size_t length = 0;
    ssize_t count;

    while ((count = read(fd, self->text + length, sizeof self->text - 1 - length)) > 0)
        length += (size_t)count;
    close(fd);
    self->text[length] = '\0';
    if (count < 0 || length == sizeof self->text - 1)
        return false;

    char *at = self->text;
    for (areas->count = 0; *at && areas->count < AREAS_MAX; at = strchr(at, '\n') + 1) {
        struct area *area = &areas->items[areas->count++];

        area->start = strtoull(at, &at, 16);
        area->end = strtoull(at + 1, &at, 16);
        memcpy(area->modes, at + 1, sizeof area->modes);
        area->inode = strtoull(strchr(strchr(at, ':'), ' '), &at, 10);
    }
    return !*at;
}

/* Unmaps what is new, and says whether all else is as it was. */
static bool restore_areas(void)
{
    const struct area *old = self->areas.items, *last = old + self->areas.count;
    size_t missing = 0;

    if (!read_areas(&self->areas_now))
        return false;
    SIM_EACH (area, self->areas)
        missing += area->end - area->start;
    SIM_EACH (now, self->areas_now) {
        for (uintptr_t at = now->start, end; at < now->end; at = end) {
            while (old < last && old->end <= at)
                old++;
            if (old == last || at < old->start) {
                end = old == last ? now->end : SIM_MIN(now->end, old->start);
                munmap((void *)at, end - at);
            } else {
                end = SIM_MIN(now->end, old->end);
                if (old->inode == now->inode && !memcmp(old->modes, now->modes, sizeof old->modes))
                    missing -= end - at;
            }
        }
    }
    return missing == 0;
}

static struct file identify(int fd)
{
    struct stat status = {0};

    fstatat(fd, "", &status, AT_EMPTY_PATH);
    return (struct file){fd, status.st_dev, status.st_ino};
}

static bool list_files(void)
{
    DIR *folder = opendir("/proc/self/fd");

    if (!folder)
        return false;
    self->files[self->file_count++] = identify(AT_FDCWD);
    for (const struct dirent *entry; self->file_count < FILES_MAX && (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);

        if (entry->d_name[0] != '.' && fd != dirfd(folder))
            self->files[self->file_count++] = identify(fd);
    }
    closedir(folder);
    return self->file_count < FILES_MAX;
}

/* Closes what is new, and says whether all else is as it was. */
static bool restore_files(void)
{
    struct stat folder;
    int next = 0;

    /* Since Linux 6.2, the folder's size is the number of descriptors. */
    if (fstat(self->fd_folder, &folder) != 0)
        return false;

    bool has_new = (size_t)folder.st_size != self->file_count - 1;
    for (const struct file *old = self->files; old < self->files + self->file_count; old++) {
        bool is_own =
            old->fd == self->pagemap || old->fd == self->statm || old->fd == self->fd_folder;
        struct file now = is_own && !has_new ? *old : identify(old->fd);

        if (now.device != old->device || now.inode != old->inode)
            return false;
        if (has_new && old->fd > next)
            syscall(SYS_close_range, next, old->fd - 1, 0);
        next = SIM_MAX(old->fd + 1, 0);
    }
    return !has_new || syscall(SYS_close_range, next, ~0u, 0) == 0;
}

/* ---- Pages ---- */

enum occasion {
    AT_START,
    BEFORE_CALL,
    AFTER_CALL
};

static bool copy_page(struct page *page, const char *address)
{
    if (!page->copy && self->copy_count == COPIES_MAX)
        return false;
    if (!page->copy)
        page->copy = self->copies[self->copy_count++];
    memcpy(page->copy, address, PAGE_BYTES);
    return true;
}

static bool scan_page(const struct area *area, struct page *page, char *address, uint64_t entry,
                      enum occasion occasion)
{
    bool anonymous = entry & (IS_PRESENT | IS_SWAPPED) && !(entry & IS_FILE);
    bool written = anonymous && entry & (IS_EXCLUSIVE | IS_SWAPPED);

    if (area->modes[1] != 'w')
        return !written;
    if (page->dirty)
        return true;
    if (!written && occasion == AT_START)
        return !anonymous || copy_page(page, address);
    if (!written) /* It may have been discarded, or mapped anew. */
        return occasion == BEFORE_CALL || !page->copy || !memcmp(page->copy, address, PAGE_BYTES);
    if (self->dirty_count == DIRTY_MAX)
        return false;

    /* One with no copy is taken back to what it was, and so saved as if before the call. */
    bool fresh = occasion == AFTER_CALL && !page->copy;
    page->dirty = true;
    self->dirty[self->dirty_count++] = (struct dirty_page){address, page, fresh && !area->inode};
    return !fresh || !area->inode ||
           (madvise(address, PAGE_BYTES, MADV_DONTNEED) == 0 && copy_page(page, address));
}

static bool scan_area(const struct area *area, uintptr_t start, uintptr_t end, struct page **page,
                      enum occasion occasion)
{
    if ((end - start) / PAGE_BYTES > (size_t)(self->pages + PAGES_MAX - *page))
        return false;
    while (start < end) {
        size_t count = SIM_MIN((end - start) / PAGE_BYTES, SIM_COUNT(self->entries));
        size_t bytes = count * sizeof(uint64_t);

        if (pread(self->pagemap, self->entries, bytes,
                  (off_t)(start / PAGE_BYTES * sizeof(uint64_t))) != (ssize_t)bytes)
            return false;
        for (size_t i = 0; i < count; i++, start += PAGE_BYTES)
            if (!scan_page(area, (*page)++, (char *)start, self->entries[i], occasion))
                return false;
    }
    return true;
}

/* The simulated memory is vast, and is used from both ends. What lies between is thrown away. */
static bool scan(enum occasion occasion)
{
    uintptr_t low = self->simulated.start + SIMULATED_END_BYTES;
    uintptr_t high = self->simulated.end - SIMULATED_END_BYTES;
    struct page *page = self->pages;

    self->faults = count_faults();
    if (low < high)
        madvise((void *)low, high - low, MADV_DONTNEED);
    SIM_EACH (area, self->areas) {
        bool split = area->start < low && low < high && high < area->end;

        if (area->modes[3] != 'p' || area->start == (uintptr_t)self || (intptr_t)area->start < 0)
            continue;
        if (!scan_area(area, area->start, split ? low : area->end, &page, occasion) ||
            (split && !scan_area(area, high, area->end, &page, occasion)))
            return false;
    }
    return true;
}

static bool save_pages(struct sim_span unused)
{
    for (struct dirty_page *dirty = self->dirty; dirty < self->dirty + self->dirty_count; dirty++) {
        dirty->zero =
            unused.start <= (uintptr_t)dirty->address && (uintptr_t)dirty->address < unused.end;
        if (!dirty->zero && !copy_page(dirty->page, dirty->address))
            return false;
    }
    return true;
}

static void restore_bytes(const struct dirty_page *dirty, uintptr_t start, uintptr_t end)
{
    uintptr_t page = (uintptr_t)dirty->address;

    start = SIM_MAX(start, page);
    end = SIM_MIN(end, page + PAGE_BYTES);
    if (start < end && dirty->zero)
        memset((void *)start, 0, end - start);
    else if (start < end)
        memcpy((void *)start, dirty->page->copy + (start - page), end - start);
}

/* It leaves alone the stack below `frame`, which it runs on, and libc's record of restartable
 * sequences, which the kernel keeps up to date. */
static void restore_pages(uintptr_t frame)
{
    struct sim_span stack = {.end = frame}, rseq = {0};

    SIM_EACH (area, self->areas)
        stack.start = area->start <= frame ? area->start : stack.start;
    if (&__rseq_offset) {
        rseq.start = (uintptr_t)__builtin_thread_pointer() + (uintptr_t)__rseq_offset;
        rseq.end = rseq.start + RSEQ_BYTES;
    }
    for (struct dirty_page *dirty = self->dirty; dirty < self->dirty + self->dirty_count; dirty++) {
        struct sim_span hole = (uintptr_t)dirty->address >= stack.start ? stack : rseq;

        restore_bytes(dirty, 0, hole.start);
        restore_bytes(dirty, hole.end, UINTPTR_MAX);
    }
}

/* ---- A call ---- */

static int open_aside(const char *path)
{
    int fd = open(path, O_RDONLY), aside = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_FD);

    close(fd);
    return aside;
}

static void release(void)
{
    close(self->pagemap);
    close(self->statm);
    close(self->fd_folder);
    munmap(self, sizeof *self);
    self = NULL;
}

/* Returns pages that malloc has ready, and that hold nothing. It keeps them, as the guard told it
 * to. */
static struct sim_span grow_heap(void)
{
    void *volatile block = malloc(SPARE_HEAP_BYTES);
    uintptr_t start = (uintptr_t)block - (uintptr_t)block % PAGE_BYTES;

    free(block);
    return start ? (struct sim_span){start + (uintptr_t)2 * PAGE_BYTES,
                                     start + SPARE_HEAP_BYTES - PAGE_BYTES}
                 : (struct sim_span){0};
}

static bool start(void)
{
    void *own = mmap(NULL, sizeof *self, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (own == MAP_FAILED)
        return false;
    self = own;
    self->pagemap = open_aside("/proc/self/pagemap");
    self->statm = open_aside("/proc/self/statm");
    self->fd_folder = open_aside("/proc/self/fd");
    self->simulated = sim_os_prepare(SPARE_THREADS);
    self->umask = umask(0);
    umask(self->umask);

    /* The advice keeps the mapping apart from its neighbours. */
    if (madvise(self, sizeof *self, MADV_DONTFORK) != 0 || !list_files() ||
        syscall(SYS_close_range, ~0u, ~0u, 0) != 0)
        return false;
    self->heap_end = sbrk(0);
    self->sizes = read_sizes();

    /* A system that only imitates Linux may count no faults, or show no page as written. */
    return self->sizes.all > 0 && read_areas(&self->areas) && scan(AT_START) &&
           self->dirty_count > 0 && count_faults() > self->faults;
}

/* What a call adds to the stack is unmapped, so that must not be where `restore` runs. */
static __attribute__((noinline)) void grow_stack(void)
{
    volatile char spare[SPARE_STACK_BYTES];

    spare[0] = 0;
    (void)spare[0];
}

/* The caller may have written to other pages since the last call, or grown its heap. */
static bool save(void)
{
    struct sim_span unused = grow_heap();

    grow_stack();
    if (self && count_faults() == self->faults)
        return save_pages(unused);
    if (self && !is_laid_out_as_before(read_sizes()))
        release();
    return (self ? scan(BEFORE_CALL) : start()) && save_pages(unused);
}

static bool restore(uintptr_t frame)
{
    struct sizes sizes = read_sizes();

    if (!restore_files() || (char *)sbrk(0) < (char *)self->heap_end)
        return false;
    umask(self->umask);
    if (sbrk(0) != self->heap_end)
        brk(self->heap_end);
    if (count_faults() != self->faults || memcmp(&sizes, &self->sizes, sizeof sizes) != 0) {
        /* To gather pages into a huge one, the kernel would make them writable with no fault. */
        if (prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0 ||
            (!is_laid_out_as_before(sizes) && !restore_areas()) || !scan(AFTER_CALL))
            return false;
        self->sizes = read_sizes();
    }
    restore_pages(frame);
    return true;
}

void snapshot_prepare(void)
{
    /* A tool's records of memory cannot be put back, and counts of coverage must not be. */
    unavailable |= sim_has_tool() || __gcov_init;
    if (!unavailable)
        sim_os_prepare(SPARE_THREADS);
}

void snapshot_prepare_heap(void)
{
    struct sim_span spare = unavailable ? (struct sim_span){0} : grow_heap();

    if (spare.start)
        madvise((char *)spare.start + SMALL_HEAP_BYTES, spare.end - spare.start - SMALL_HEAP_BYTES,
                MADV_HUGEPAGE);
}

__attribute__((noinline)) enum snapshot_end snapshot_call(void (*call)(void *data), void *data)
{
    if (unavailable || !save()) {
        if (self)
            release();
        unavailable = true;
        return SNAPSHOT_UNAVAILABLE;
    }
    call(data);
    return restore((uintptr_t)__builtin_frame_address(0)) ? SNAPSHOT_RESTORED : SNAPSHOT_SPOILED;
}
