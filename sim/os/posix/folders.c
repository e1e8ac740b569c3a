/* Listing /proc/self/task. The DIR and its descriptor are real ones for the real folder, and the
 * descriptor's offset says how far the listing has got: two for the dots, and then a thread's id.
 */
#include "proc.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    DOTS = 2,
    NAME_BYTES = 13, /* enough for a tid, and it makes each record a multiple of 8 */
    RECORD_BYTES = offsetof(struct dirent, d_name) + NAME_BYTES,
    FETCHED_BYTES = 32768 /* by readdir at once, as in glibc */
};

static struct sim_file *task_folder(int fd)
{
    struct sim_file *file = sim_file_of(fd);

    return file && file->kind == SIM_TASK_FOLDER ? file : NULL;
}

static void add_entry(struct sim_text *out, off_t position)
{
    struct dirent entry = {.d_ino = (ino_t)position + 1,
                           .d_off = position + 1,
                           .d_reclen = RECORD_BYTES,
                           .d_type = DT_DIR};

    if (position < DOTS)
        memset(entry.d_name, '.', (size_t)position + 1);
    else
        snprintf(entry.d_name, NAME_BYTES, "%d", SIM_PID + (int)(position - DOTS));
    sim_text_append(out, (const char *)&entry, RECORD_BYTES);
}

/* Lists from a position on, and returns the next. */
static off_t list(struct sim_text *out, off_t position, size_t most_bytes)
{
    for (; position < DOTS && out->count + RECORD_BYTES <= most_bytes; position++)
        add_entry(out, position);
    for (const struct sim_thread *each = NULL; (each = sim_living_after(each));) {
        off_t own = DOTS + each->tid - SIM_PID;

        if (own >= position && out->count + RECORD_BYTES <= most_bytes) {
            add_entry(out, own);
            position = own + 1;
        }
    }
    return position;
}

static void fetch(int fd, struct sim_text *out, size_t most_bytes)
{
    sim_text_clear(out);
    lseek(fd, list(out, lseek(fd, 0, SEEK_CUR), most_bytes), SEEK_SET);
}

SIM_FILE_STAND_IN(SIM_PLAIN, task_folder(fd), ssize_t, getdents64, (int fd, void *out, size_t size),
                  (fd, out, size))
{
    SIM_AUTO struct sim_text entries = {0};

    if (!task_folder(fd))
        return sim_real_result(getdents64(fd, out, size));
    if (size < RECORD_BYTES)
        return sim_errno_result(EINVAL);
    fetch(fd, &entries, size);
    memcpy(out, sim_text_string(&entries), entries.count);
    return (ssize_t)entries.count;
}

/* ---- DIR ---- */

SIM_FILE_STAND_IN(SIM_ALLOCATES, sim_path_is_point(AT_FDCWD, path), DIR *, opendir,
                  (const char *path), (path))
{
    int fd = sim_path_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC, 0);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);

    if (fd >= 0 && !folder)
        sim_out_of_memory();
    sim_descriptor_set_owner(fd, NULL, folder);
    return folder;
}

SIM_FILE_STAND_IN(SIM_ALLOCATES, false, int, closedir, (DIR * folder), (folder))
{
    if (!folder)
        return sim_errno_result(EINVAL);
    sim_descriptor_forget(dirfd(folder));
    return (int)sim_real_result(closedir(folder));
}

static bool must_fetch(DIR *folder)
{
    const struct sim_file *file = task_folder(dirfd(folder));

    return file && file->entries_read == file->entries.count;
}

SIM_FILE_STAND_IN(SIM_LOCKS, must_fetch(folder), struct dirent *, readdir, (DIR * folder), (folder))
{
    struct sim_file *file = task_folder(dirfd(folder));
    struct dirent *entry;

    if (!file) {
        errno = 0;
        entry = readdir(folder);
        sim_errno_result(errno);
        return entry;
    }
    if (file->entries_read == file->entries.count) {
        fetch(dirfd(folder), &file->entries, FETCHED_BYTES);
        /* Callers copy a whole struct dirent, even from the last record. */
        SIM_RESERVE(file->entries, file->entries.count + sizeof *entry);
        file->entries_read = 0;
    }
    if (file->entries.count == 0)
        return NULL;
    entry = (struct dirent *)(file->entries.items + file->entries_read);
    file->entries_read += RECORD_BYTES;
    file->told = entry->d_off;
    return entry;
}
SIM_ALIAS(readdir64, readdir);

SIM_FILE_STAND_IN(SIM_LOCKS, must_fetch(folder), int, readdir_r,
                  (DIR * folder, struct dirent *copy, struct dirent **entry), (folder, copy, entry))
{
    if (!task_folder(dirfd(folder)))
        return __real_readdir_r(folder, copy, entry);
    if ((*entry = simulated_readdir(folder)))
        *entry = memcpy(copy, *entry, RECORD_BYTES);
    return 0;
}
SIM_ALIAS(readdir64_r, readdir_r);

SIM_FILE_STAND_IN(SIM_LOCKS, false, long, telldir, (DIR * folder), (folder))
{
    const struct sim_file *file = task_folder(dirfd(folder));

    return file ? file->told : telldir(folder);
}

static void seek_folder(const char *name, const void *site, DIR *folder, long position)
{
    struct sim_call outer = sim_file_call_begin(name, site, SIM_LOCKS);
    struct sim_file *file = task_folder(dirfd(folder));

    seekdir(folder, position);
    if (file) {
        file->entries_read = file->entries.count;
        file->told = position;
    }
    sim_file_call_end(outer, false);
}

SIM_WRAPPER(void, seekdir, (DIR * folder, long position))
{
    if (sim_mode == SIM_GUEST)
        seek_folder("seekdir", __builtin_return_address(0), folder, position);
    else
        __real_seekdir(folder, position);
}

SIM_WRAPPER(void, rewinddir, (DIR * folder))
{
    if (sim_mode == SIM_GUEST)
        seek_folder("rewinddir", __builtin_return_address(0), folder, 0);
    else
        __real_rewinddir(folder);
}

/* ---- scandir ---- */

typedef int filter_fn(const struct dirent *entry);
typedef int order_fn(const struct dirent **a, const struct dirent **b);

void __real_qsort(void *items, size_t count, size_t size, order_fn *order);

/* This runs as the guest, whose functions it calls. */
static int sift(struct dirent **entries, size_t count, filter_fn *filter, order_fn *order)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (!filter || filter(entries[i])) {
            entries[kept++] = entries[i];
        } else {
            sim_to_host();
            free(entries[i]);
            sim_to_guest();
        }
    }
    if (order)
        __real_qsort(entries, kept, sizeof *entries, order);
    return (int)kept;
}

SIM_FILE_STAND_IN(SIM_ALLOCATES, sim_path_is_point(AT_FDCWD, path), int, scandir,
                  (const char *path, struct dirent ***entries, filter_fn *filter, order_fn *order),
                  (path, entries, filter, order))
{
    SIM_AUTO struct sim_text records = {0};
    struct sim_path resolved;

    sim_path_resolve(AT_FDCWD, path, &resolved);
    if (resolved.refused)
        sim_stop_call(SIM_UNMODELLED, "on %s", path);
    if (resolved.kind == SIM_TASK_FOLDER)
        list(&records, 0, SIZE_MAX);

    size_t count = records.count / RECORD_BYTES;
    struct dirent **all = count ? sim_alloc(count, sizeof *all) : NULL;

    for (size_t i = 0; i < count; i++)
        all[i] = memcpy(sim_alloc(1, sizeof **all), records.items + i * RECORD_BYTES, RECORD_BYTES);
    sim_to_guest();

    int kept = all ? sift(*entries = all, count, filter, order)
                   : __real_scandir(resolved.real, entries, filter, order);
    sim_to_host();
    return kept;
}
SIM_ALIAS(scandir64, scandir);
