#include "hunt/source_lines.h"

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

static struct {
    bool tried;
    pid_t pid;
    FILE *answers; /* a socket, so that asking one that has died raises no SIGPIPE */
} helper;

static void start_helper(void)
{
    char program[] = "addr2line", basenames[] = "-s", flag[] = "-e", executable[32];
    char *const words[] = {program, basenames, flag, executable, NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];

    helper.tried = true;
    snprintf(executable, sizeof executable, "/proc/%d/exe", (int)getpid());
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawnp(&helper.pid, program, &actions, NULL, words, environ) == 0)
        helper.answers = fdopen(ends[0], "r");
    else
        close(ends[0]);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
}

void source_line_of(const void *site, char *out, size_t size)
{
    struct link_map *object;
    char line[512];
    Dl_info info;

    *out = '\0';
    if (!helper.tried)
        start_helper();
    /* The program itself is the object that has no name. */
    if (!helper.answers || !dladdr1(site, &info, (void **)&object, RTLD_DL_LINKMAP) ||
        *object->l_name)
        return;

    int length =
        snprintf(line, sizeof line, "%" PRIxPTR "\n", (uintptr_t)site - 1 - object->l_addr);
    if (send(fileno(helper.answers), line, (size_t)length, MSG_NOSIGNAL) == length &&
        fgets(line, sizeof line, helper.answers) && !strchr(line, '?'))
        snprintf(out, size, "%.*s", (int)strcspn(line, " \n"), line);
}

void source_lines_close(void)
{
    if (helper.answers) {
        fclose(helper.answers);
        waitpid(helper.pid, NULL, 0);
    }
    memset(&helper, 0, sizeof helper);
}
