/* A profsim whose default profiler is that of planted.c. */
#include "planted.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = planted_adapter;
    const struct profsim_allowance allowances[] = {
        {getenv("PLANTED_ALLOWS"), getenv("PLANTED_REASON")}, {0}};

    adapter.allowances = allowances;
    if (getenv("PLANTED_KEEPS_STATE"))
        adapter.claims = 0;
    return profsim_main(argc, argv, &adapter);
}
