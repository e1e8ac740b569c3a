#include "cli/spool.h"

#include "cli/program.h"
#include "workers/scratch.h"

#include <errno.h>
#include <string.h>

FILE *spool_open(void)
{
    FILE *file = scratch_open();

    if (!file)
        program_error("cannot make a temporary file (see TMPDIR): %s", strerror(errno));
    return file;
}

bool spool_copy(FILE *spool, FILE *out)
{
    char block[1 << 16];

    if (fseek(spool, 0, SEEK_SET) != 0)
        return false;
    while (!feof(spool) && !ferror(spool) && !ferror(out))
        fwrite(block, 1, fread(block, 1, sizeof block, spool), out);
    return !ferror(spool) && !ferror(out);
}
