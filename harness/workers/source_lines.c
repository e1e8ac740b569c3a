#include "workers/source_lines.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINE_BYTES = 1024
};

static struct {
    bool tried;
    pid_t pid; /* above 0 if it runs */
    int fd;    /* a socket, so that asking one that has died raises no SIGPIPE */
} helper;

struct frame {
    char function[LINE_BYTES], place[LINE_BYTES];
};

static void start_helper(void)
{
    char executable[32];
    int ends[2];

    helper.tried = true;
    snprintf(executable, sizeof executable, "/proc/%d/exe", (int)getpid());
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    helper.fd = ends[0];
    helper.pid = fork();
    if (helper.pid == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        execlp("addr2line", "addr2line", "-aCfi", "-e", executable, (char *)NULL);
        _exit(1);
    }
    if (helper.pid < 0)
        close(ends[0]);
    close(ends[1]);
}

/* Keeps what fits of the next line. */
static bool read_line(char line[LINE_BYTES])
{
    size_t length = 0;
    char byte = '\0';

    while (recv(helper.fd, &byte, 1, 0) == 1 && byte != '\n')
        if (length + 1 < LINE_BYTES)
            line[length++] = byte;
    line[length] = '\0';
    return byte == '\n';
}

/* Returns false at the echo of the next address, and at the end. */
static bool read_frame(struct frame *frame)
{
    if (!read_line(frame->function) || strncmp(frame->function, "0x", 2) == 0 ||
        !read_line(frame->place))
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
    return strstr(basename(place), ".h:");
}

/* An answer has no end of its own, so the echo of a second address marks it. */
static void ask(uintptr_t offset, bool (*passed_over)(const char *place), char *out, size_t size)
{
    char line[LINE_BYTES];
    struct frame innermost, shown, outer;
    int length = snprintf(line, sizeof line, "%" PRIxPTR "\n0\n", offset);
    bool is_caller = false;

    if (send(helper.fd, line, (size_t)length, MSG_NOSIGNAL) != length || !read_line(line) ||
        !read_frame(&innermost))
        return;
    for (shown = innermost; read_frame(&outer);) {
        if (passed_over(shown.place)) {
            shown = outer;
            is_caller = true;
        }
    }
    read_frame(&outer);

    /* Long names must leave room for the line. */
    int most = (int)size / 4 + 2;
    if (!strchr(basename(shown.place), '?'))
        snprintf(out, size, "%.*s%s%.*s %.*s", most, is_caller ? innermost.function : "",
                 is_caller ? " in " : "", most, shown.function, most + 10, basename(shown.place));
}

static const struct link_map *object_at(uintptr_t address, Dl_info *info)
{
    struct link_map *object;

    return dladdr1((void *)address, info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

static void look_up(uintptr_t address, bool (*passed_over)(const char *), char *out, size_t size)
{
    Dl_info info;
    const struct link_map *object = object_at(address, &info);

    *out = '\0';
    if (!object || *object->l_name) /* The program itself is the object that has no name. */
        return;
    if (!helper.tried)
        start_helper();
    if (helper.pid > 0)
        ask(address - object->l_addr, passed_over, out, size);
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
    if (helper.pid > 0) {
        close(helper.fd);
        waitpid(helper.pid, NULL, 0);
    }
    memset(&helper, 0, sizeof helper);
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
