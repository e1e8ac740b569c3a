/* Usage: measure OUTPUT COMMAND...
 * Runs the command with its standard output in OUTPUT, and prints its CPU seconds and its peak
 * resident bytes. The command's children count. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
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

    if (argc < 3) {
        fputs("usage: measure OUTPUT COMMAND...\n", stderr);
        return 2;
    }
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, argv[1], O_WRONLY | O_CREAT | O_TRUNC,
                                     0666);

    int error = posix_spawnp(&child, argv[2], &actions, NULL, argv + 2, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "measure: %s: %s\n", argv[2], error ? strerror(error) : "it failed");
        return 1;
    }
    printf("%f %ld\n", seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
           usage.ru_maxrss * 1024);
    return 0;
}
