/* The loader's table of verbs and the VM's agree. */
#include "../../scenario/verbs.h"
#include "../../vm/machine.h"
#include "bare_vm.h"

static void the_vm_can_do_every_verb(void)
{
    SIM_AUTO struct sim_text missing = {0};

    for (enum sim_verb verb = 0; verb < SIM_END; verb++) {
        if (!vm_compiles_to_call(verb) && !vm_can_act(verb, sim_verbs[verb].opens_block))
            sim_text_add_line(&missing, "'%s' lacks a function in sim/vm/actions.c",
                              sim_verb_name(verb));
    }
    assert_text(sim_text_string(&missing), "");
}

SUITE(TEST(the_vm_can_do_every_verb))
