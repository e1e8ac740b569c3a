#include "adapters/adapters.h"

int main(int argc, char **argv)
{
    return profsim_main(argc, argv, &core_adapter);
}
