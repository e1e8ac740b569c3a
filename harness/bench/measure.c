/* Usage: measure OUTPUT STATUS COMMAND...
 * Runs the command with its standard output in OUTPUT, and prints its CPU seconds and its peak
 * resident bytes. The command's children count. It must exit with STATUS. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    posix_spawn_file_actions_t actions;
    struct rusage usage;
    pid_t child;
    int status;

    if (argc < 4) {
        fputs("usage: measure OUTPUT STATUS COMMAND...\n", stderr);
        return 2;
    }
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, argv[1], O_WRONLY | O_CREAT | O_TRUNC,
                                     0666);

    int error = posix_spawnp(&child, argv[3], &actions, NULL, argv + 3, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
        WEXITSTATUS(status) != strtol(argv[2], NULL, 10)) {
        fprintf(stderr, "measure: %s: %s\n", argv[3],
                error ? strerror(error) : "wrong exit status");
        return 1;
    }
    printf("%f %ld\n", seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
           usage.ru_maxrss * 1024);
    return 0;
}
