#include "conformance.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* readdir_r */

int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int folder, const char *path, int flags);
int __openat64_2(int folder, const char *path, int flags);
ssize_t __pread_chk(int fd, void *bytes, size_t size, off_t offset, size_t room);
ssize_t __pread64_chk(int fd, void *bytes, size_t size, off_t offset, size_t room);
ssize_t __readlink_chk(const char *path, char *out, size_t size, size_t room);
ssize_t __readlinkat_chk(int folder, const char *path, char *out, size_t size, size_t room);
char *__realpath_chk(const char *path, char *out, size_t room);

static sem_t started, released;
static pid_t tid;
static char text[4096], path[100];

#define PATH(...) (snprintf(path, sizeof path, __VA_ARGS__), path)

static void *park(void *unused)
{
    tid = gettid();
    pthread_setname_np(pthread_self(), "a) b");
    sem_post(&started);
    sem_wait(&released);
    return unused;
}

static pthread_t start_parked(void)
{
    sem_init(&started, 0, 0);
    sem_init(&released, 0, 0);

    pthread_t thread = start(park, NULL);
    sem_wait(&started);
    return thread;
}

/* Linux lists a thread for a moment after it has been joined. */
static void end_parked(pthread_t thread)
{
    sem_post(&released);
    finish(thread);
    while (access(PATH("/proc/self/task/%d", tid), F_OK) == 0)
        usleep(100);
}

static const char *read_and_close(long fd)
{
    ssize_t length = read((int)fd, text, sizeof text - 1);

    text[length > 0 ? length : 0] = '\0';
    close((int)fd);
    return text;
}

/* Each entry gives a digit: the dots 1, this thread 10, the parked one 100, any other 1000. */
static int weight_of(const char *name)
{
    long number = strtol(name, NULL, 10);

    return *name == '.' ? 1 : number == gettid() ? 10 : number == tid ? 100 : 1000;
}

static int weigh(DIR *folder)
{
    int weight = 0;

    for (const struct dirent *entry; (entry = readdir(folder));)
        weight += weight_of(entry->d_name);
    return weight;
}

CONFORMANCE(a_rewound_listing_shows_the_threads_of_the_moment)
{
    DIR *folder = opendir("/proc/self/task");

    CU_ASSERT_EQUAL(weigh(folder), 12);

    pthread_t thread = start_parked();
    rewinddir(folder);
    CU_ASSERT_EQUAL(weigh(folder), 112);
    end_parked(thread);
    rewinddir(folder);
    CU_ASSERT_EQUAL(weigh(folder), 12);
    CU_ASSERT_EQUAL(closedir(folder), 0);
}

CONFORMANCE(a_listing_keeps_its_place)
{
    pthread_t thread = start_parked();
    DIR *folder = fdopendir(open(PATH("/proc/%d//./task/", getpid()), O_RDONLY | O_DIRECTORY));
    struct dirent copy, *entry;
    struct dirent64 wide_copy, *wide;

    CU_ASSERT(readdir_r(folder, &copy, &entry) == 0 && entry == &copy);
    CU_ASSERT(readdir64_r(folder, &wide_copy, &wide) == 0 && strcmp(wide->d_name, "..") == 0);

    long place = telldir(folder);
    wide = readdir64(folder);
    CU_ASSERT(weight_of(wide->d_name) == 10 && wide->d_type == DT_DIR);
    CU_ASSERT_EQUAL(weigh(folder), 100);
    seekdir(folder, place);
    CU_ASSERT_EQUAL(weigh(folder), 110);
    closedir(folder);
    end_parked(thread);
}

static int is_thread(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int parked_first(const struct dirent **a, const struct dirent **b)
{
    return weight_of((*b)->d_name) - weight_of((*a)->d_name);
}

CONFORMANCE(scandir_and_getdents_list_them_too)
{
    pthread_t thread = start_parked();
    struct dirent **entries;
    struct dirent64 **wide;
    int fd = open("/proc/self/task", O_RDONLY), weight = 0;
    struct dirent64 record;
    struct stat status;

    CU_ASSERT_FATAL(scandir("/proc/self/task", &entries, is_thread, parked_first) == 2);
    CU_ASSERT(weight_of(entries[0]->d_name) == 100 && weight_of(entries[1]->d_name) == 10);
    free(entries[0]), free(entries[1]), free(entries);
    CU_ASSERT_FATAL(scandir64(PATH("/proc/%d/task", getpid()), &wide, NULL, NULL) == 4);
    free(wide[0]), free(wide[1]), free(wide[2]), free(wide[3]), free(wide);
    ASSERT_FAILS(scandir("/proc/self/task/0", &entries, NULL, NULL), ENOENT);

    ASSERT_FAILS(getdents64(fd, &record, 8), EINVAL);
    while (getdents64(fd, &record, 40) > 0) /* which is room for one */
        weight += weight_of(record.d_name);
    lseek(fd, 0, SEEK_SET);
    while (syscall(SYS_getdents64, fd, &record, 40L) > 0)
        weight += weight_of(record.d_name);
    CU_ASSERT_EQUAL(weight, 2 * 112);
    CU_ASSERT(stat("/proc/self/task", &status) == 0 && status.st_nlink == 4);
    close(fd);
    end_parked(thread);
}

/* Counts from 1, as proc(5) does. */
static const char *field(const char *stat, int number)
{
    const char *at = strrchr(stat, ')');

    for (int i = 2; at && i < number; i++)
        at = strchr(at + 1, ' ');
    return at ? at + 1 : NULL;
}

CONFORMANCE(stat_says_who_runs_and_who_sleeps)
{
    pthread_t thread = start_parked();
    int fd = open(PATH("/proc/self/task/%d/stat", tid), O_RDONLY);

    do {
        usleep(100);
        memset(text, 0, sizeof text);
        CU_ASSERT_FATAL(pread(fd, text, sizeof text - 1, 0) > 0);
    } while (*field(text, 3) != 'S');
    PATH("%d (a) b) S %d ", tid, getppid());
    CU_ASSERT_EQUAL(strncmp(text, path, strlen(path)), 0);
    CU_ASSERT(field(text, 52) && !field(text, 53) && strtol(field(text, 20), NULL, 10) == 2);
    CU_ASSERT_EQUAL(*field(read_and_close(open("/proc/thread-self/stat", O_RDONLY)), 3), 'R');
    CU_ASSERT_EQUAL(strtol(read_and_close(open("/proc/self/stat", O_RDONLY)), NULL, 10), getpid());

    end_parked(thread);
    ASSERT_FAILS(pread64(fd, text, 1, 0), ESRCH);
    ASSERT_FAILS(__pread_chk(fd, text, 1, 0, 1), ESRCH);
    ASSERT_FAILS(__pread64_chk(fd, text, 1, 0, 1), ESRCH);
    ASSERT_FAILS(read(fd, text, 1), ESRCH);
    ASSERT_FAILS(open(PATH("/proc/self/task/%d/stat", tid), O_RDONLY), ENOENT);
    close(fd);
}

CONFORMANCE(every_form_of_open_finds_a_name)
{
    pthread_t thread = start_parked();
    int self = open("/proc/self", O_RDONLY), tasks = openat(self, "task", O_RDONLY);
    int own = openat(tasks, PATH("%d", tid), O_RDONLY | O_DIRECTORY);
    const char *whole = PATH("/proc/%d/task/%d/comm", getpid(), tid);
    long fds[] = {open(whole, O_RDONLY),
                  open64(whole, O_RDONLY),
                  __open_2(whole, O_RDONLY),
                  __open64_2(whole, O_RDONLY),
                  syscall(SYS_open, whole, O_RDONLY),
                  syscall(SYS_openat, own, "comm", O_RDONLY),
                  openat64(own, "./comm", O_RDONLY),
                  __openat_2(own, "comm", O_RDONLY),
                  __openat64_2(own, "comm", O_RDONLY),
                  openat(own, PATH("../%d/comm", tid), O_RDONLY),
                  open(PATH("/proc/%d/comm", tid), O_RDONLY)};

    for (size_t i = 0; i < sizeof fds / sizeof *fds; i++)
        CU_ASSERT_STRING_EQUAL(read_and_close(fds[i]), "a) b\n");

    int fd = creat(PATH("/proc/self/task/%d/comm", tid), 0);
    CU_ASSERT_EQUAL(write(fd, "0123456789abcdefg", 17), 17);
    CU_ASSERT(pthread_getname_np(thread, text, 16) == 0 && strcmp(text, "0123456789abcde") == 0);
    ASSERT_FAILS(openat(own, "stat", O_RDONLY | O_DIRECTORY), ENOTDIR);
    close(fd), close(own), close(tasks), close(self);
    end_parked(thread);
}

static long status_line(FILE *status, const char *key)
{
    long value = -1;

    fflush(status); /* or rewind would keep what is in the buffer */
    rewind(status);
    while (fgets(text, sizeof text, status))
        if (strncmp(text, key, strlen(key)) == 0)
            value = strtol(text + strlen(key), NULL, 10);
    return value;
}

CONFORMANCE(status_is_read_afresh_through_a_stream)
{
    FILE *process = fopen("/proc/self/status", "r");

    CU_ASSERT_EQUAL(status_line(process, "Threads:"), 1);

    pthread_t thread = start_parked();
    FILE *parked = fopen64(PATH("/proc/self/task/%d/status", tid), "re");
    FILE *memory = fdopen(open("/proc/self/statm", O_RDONLY), "r");

    CU_ASSERT_EQUAL(status_line(process, "Threads:"), 2);
    CU_ASSERT(status_line(parked, "Pid:") == tid && status_line(parked, "Tgid:") == getpid());
    CU_ASSERT(status_line(memory, "") > 0 && status_line(process, "VmRSS:") > 0);
    CU_ASSERT_EQUAL(fcntl64(fileno(parked), F_GETFD), FD_CLOEXEC);
    CU_ASSERT(fclose(parked) == 0 && fclose(process) == 0 && fclose(memory) == 0);
    end_parked(thread);
    CU_ASSERT(!fopen(PATH("/proc/self/task/%d/status", tid), "r") && errno == ENOENT);
}

CONFORMANCE(the_pid_leads_to_the_rest_of_the_process)
{
    char own[PATH_MAX] = "", other[PATH_MAX] = "";
    ssize_t length = readlink("/proc/self/exe", own, sizeof own - 1);
    struct stat status;
    struct stat64 wide;

    PATH("/proc/%d/exe", getpid());
    CU_ASSERT(readlinkat(AT_FDCWD, path, other, PATH_MAX) == length && !strcmp(own, other));
    CU_ASSERT_EQUAL(__readlink_chk(path, other, PATH_MAX, PATH_MAX), length);
    CU_ASSERT_EQUAL(__readlinkat_chk(AT_FDCWD, path, other, PATH_MAX, PATH_MAX), length);
    CU_ASSERT_EQUAL(syscall(SYS_readlink, path, other, PATH_MAX), length);
    CU_ASSERT(realpath(path, other) && __realpath_chk(path, other, PATH_MAX));
    CU_ASSERT(lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
    CU_ASSERT(fstatat(AT_FDCWD, path, &status, 0) == 0 && !S_ISLNK(status.st_mode));
    CU_ASSERT(lstat64(path, &wide) == 0 && S_ISLNK(wide.st_mode));
    CU_ASSERT(stat64(path, &wide) == 0 && fstatat64(AT_FDCWD, path, &wide, 0) == 0);
    CU_ASSERT(syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode));
    CU_ASSERT_EQUAL(faccessat(AT_FDCWD, path, X_OK, 0), 0);
    CU_ASSERT(strstr(read_and_close(open(PATH("/proc/%d/maps", getpid()), O_RDONLY)), own) != NULL);

    length = readlink("/proc/thread-self", other, sizeof other);
    CU_ASSERT(length > 0 && !memcmp(other, PATH("%d/task/%d", getpid(), gettid()), (size_t)length));
}

CONFORMANCE(ordinary_files_and_folders_are_real)
{
    int fd = memfd_create("test", 0);
    FILE *stream = fopen(PATH("/proc/%d/fd/%d", getpid(), fd), "w");
    DIR *root = opendir("/");
    int first = weigh(root);

    CU_ASSERT(fputs("abc", stream) >= 0 && fclose(stream) == 0);
    CU_ASSERT_STRING_EQUAL(read_and_close(fd), "abc");
    rewinddir(root);
    CU_ASSERT(first > 1000 && weigh(root) == first && closedir(root) == 0);
    ASSERT_FAILS(open("/no/such", O_RDONLY), ENOENT);
    CU_ASSERT(!opendir("/dev/null") && errno == ENOTDIR);
}

CONFORMANCE(random_bytes_keep_coming)
{
    int fd = open("/dev/urandom", O_RDONLY);
    FILE *stream = fopen("/dev/random", "rb");
    uint64_t words[3] = {0};

    CU_ASSERT(read(fd, &words[0], 8) == 8 && read(fd, &words[1], 8) == 8);
    CU_ASSERT_EQUAL(fread(&words[2], 8, 1, stream), 1);
    CU_ASSERT(words[0] != words[1] && words[1] != words[2] && words[2] != 0);
    CU_ASSERT(close(fd) == 0 && fclose(stream) == 0);
}

SUITE(TEST(a_rewound_listing_shows_the_threads_of_the_moment), TEST(a_listing_keeps_its_place),
      TEST(scandir_and_getdents_list_them_too), TEST(stat_says_who_runs_and_who_sleeps),
      TEST(every_form_of_open_finds_a_name), TEST(status_is_read_afresh_through_a_stream),
      TEST(the_pid_leads_to_the_rest_of_the_process), TEST(ordinary_files_and_folders_are_real),
      TEST(random_bytes_keep_coming))
