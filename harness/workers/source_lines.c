#include "workers/source_lines.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINE_BYTES = SOURCE_BYTES / 4,
    HELPERS_MAX = 8
};

/* An addr2line for each object that has been asked about. */
static struct helper {
    const struct link_map *object; /* NULL if the entry is free */
    pid_t pid;                     /* above 0 if it runs */
    int fd; /* a socket, so that asking one that has died raises no SIGPIPE */
} helpers[HELPERS_MAX];

struct frame {
    char function[LINE_BYTES], place[LINE_BYTES];
};

/* A fork would run the profiler's fork handlers, and the run may have ended with its locks held. */
static void start_helper(struct helper *helper, const struct link_map *object)
{
    char name[] = "addr2line", flags[] = "-aCfie", executable[32];
    /* The program itself is the object that has no name. */
    char *arguments[] = {name, flags, *object->l_name ? object->l_name : executable, NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];

    helper->object = object;
    snprintf(executable, sizeof executable, "/proc/%d/exe", (int)getpid());
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    helper->fd = ends[0];
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    /* It complains of an object that is no file, such as the vDSO. */
    posix_spawn_file_actions_addclose(&actions, STDERR_FILENO);
    if (posix_spawnp(&helper->pid, name, &actions, NULL, arguments, environ) != 0)
        helper->pid = -1;
    posix_spawn_file_actions_destroy(&actions);
    if (helper->pid < 0)
        close(ends[0]);
    close(ends[1]);
}

static const struct helper *helper_for(const struct link_map *object)
{
    struct helper *helper = helpers;

    while (helper < helpers + HELPERS_MAX && helper->object && helper->object != object)
        helper++;
    if (helper == helpers + HELPERS_MAX) {
        source_lines_close();
        helper = helpers;
    }
    if (!helper->object)
        start_helper(helper, object);
    return helper;
}

/* Keeps what fits of the next line. */
static bool read_line(int fd, char line[LINE_BYTES])
{
    size_t length = 0;
    char byte = '\0';

    while (recv(fd, &byte, 1, 0) == 1 && byte != '\n')
        if (length + 1 < LINE_BYTES)
            line[length++] = byte;
    line[length] = '\0';
    return byte == '\n';
}

/* Returns false at the echo of the next address, and at the end. */
static bool read_frame(int fd, struct frame *frame)
{
    if (!read_line(fd, frame->function) || strncmp(frame->function, "0x", 2) == 0 ||
        !read_line(fd, frame->place))
        return false;

    char *remark = strstr(frame->place, " (discriminator");
    if (remark)
        *remark = '\0';
    return true;
}

static bool in_system_header(const char *place)
{
    return strncmp(place, "/usr/", strlen("/usr/")) == 0 && strstr(place, "/include/");
}

static bool in_any_header(const char *place)
{
    return in_system_header(place) || strstr(basename(place), ".h:");
}

struct answer {
    struct frame innermost, shown;
    bool is_caller; /* the two differ, and both are to be named */
};

/* An answer has no end of its own, so the echo of a second address marks it. */
static bool ask(int fd, uintptr_t offset, bool (*passed_over)(const char *place),
                struct answer *answer)
{
    struct frame outer;
    char *line = outer.place;
    int length = snprintf(line, LINE_BYTES, "%" PRIxPTR "\n0\n", offset);

    if (send(fd, line, (size_t)length, MSG_NOSIGNAL) != length || !read_line(fd, line) ||
        !read_frame(fd, &answer->innermost))
        return false;
    answer->is_caller = false;
    for (answer->shown = answer->innermost; read_frame(fd, &outer);) {
        if (passed_over(answer->shown.place)) {
            answer->shown = outer;
            /* The names inside <atomic> are long, and say nothing that the line does not. */
            answer->is_caller = !in_system_header(answer->innermost.place) ||
                                !strstr(answer->innermost.place, "/atomic");
        }
    }
    read_frame(fd, &outer);
    return true;
}

static const struct link_map *object_at(uintptr_t address, Dl_info *info)
{
    struct link_map *object;

    return dladdr1((void *)address, info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* Returns the place that is shown, or "". */
static const char *look_up(uintptr_t address, bool (*passed_over)(const char *), char *out,
                           size_t size)
{
    static struct answer answer; /* too large for the stack of a crash's handler */
    Dl_info info;
    const struct link_map *object = object_at(address, &info);
    const struct helper *helper = object ? helper_for(object) : NULL;

    *out = '\0';
    if (!helper || helper->pid <= 0 ||
        !ask(helper->fd, address - object->l_addr, passed_over, &answer))
        return "";

    const char *place = basename(answer.shown.place);

    if (!strchr(place, '?'))
        snprintf(out, size, "%s%s%s %s", answer.is_caller ? answer.innermost.function : "",
                 answer.is_caller ? " in " : "", answer.shown.function, place);
    /* In a stripped library addr2line names the nearest export, even if that ends earlier. */
    else if (*object->l_name && (info.dli_sname || *place != '?'))
        snprintf(out, size, "%s %s", answer.shown.function, basename(object->l_name));
    return answer.shown.place;
}

bool source_is_in_system_header(uintptr_t address)
{
    char unused[1];

    return in_system_header(look_up(address, in_system_header, unused, sizeof unused));
}

void source_line_of(uintptr_t address, char *out, size_t size)
{
    look_up(address, in_any_header, out, size);
}

void source_call_of(const void *return_address, char *out, size_t size)
{
    uintptr_t call = (uintptr_t)return_address - 1;

    look_up(call, in_system_header, out, size);
    source_lines_close();
    if (!*out)
        source_object_of(call, out, size);
}

void source_lines_close(void)
{
    for (size_t i = 0; i < HELPERS_MAX; i++) {
        if (helpers[i].pid > 0) {
            close(helpers[i].fd);
            waitpid(helpers[i].pid, NULL, 0);
        }
    }
    memset(helpers, 0, sizeof helpers);
}

void source_object_of(uintptr_t address, char *out, size_t size)
{
    Dl_info info;
    const struct link_map *object = object_at(address, &info);

    if (object)
        snprintf(out, size, "%s+0x%" PRIxPTR, basename(info.dli_fname), address - object->l_addr);
    else
        snprintf(out, size, "0x%" PRIxPTR, address);
}
