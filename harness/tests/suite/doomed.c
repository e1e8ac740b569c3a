/* The command, but $DOOM strikes when its second file is written and not yet renamed. That is
 * `full`, for the disk, or the number of a signal. */
#include "adapters/adapters.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int fsync(int fd)
{
    static int calls;
    const char *doom = getenv("DOOM");

    if (!doom || ++calls != 2)
        return fdatasync(fd);
    if (strcmp(doom, "full") != 0)
        raise((int)strtol(doom, NULL, 10));
    errno = ENOSPC;
    return -1;
}

int main(int argc, char **argv)
{
    return profsim_main(argc, argv, &core_adapter);
}
