#include "workers/scratch.h"

#include "sim/text.h"

#include <stdlib.h>
#include <unistd.h>

FILE *scratch_open(void)
{
    const char *folder = getenv("TMPDIR");
    SIM_AUTO struct sim_text path = {0};

    sim_text_printf(&path, "%s/profsim-XXXXXX", folder && *folder ? folder : "/tmp");

    int fd = mkstemp(path.items);
    if (fd >= 0)
        unlink(path.items);
    return fd >= 0 ? fdopen(fd, "w+") : NULL;
}
