/* setjmp and longjmp. The jump is the real one, and neither is a point. */
#include "cpu.h"
#include "handler.h"
#include "signalling.h"
#include "signals.h"
#include "stand_in.h"

/* libc keeps the real mask at the start of its sigset_t, and leaves the last word alone. */
static unsigned long *saved_mask(struct __jmp_buf_tag *buffer)
{
    return &buffer->__saved_mask.__val[SIM_COUNT(buffer->__saved_mask.__val) - 1];
}

__attribute__((used)) static void save_mask(const void *site, struct __jmp_buf_tag *buffer)
{
    (void)site;
    *saved_mask(buffer) = sim_kernel.current->blocked;
}

/* A buffer that is not to hold a mask may have no room for one. */
__attribute__((used)) static void save_mask_if(const void *site, struct __jmp_buf_tag *buffer,
                                               int wanted)
{
    if (wanted)
        save_mask(site, buffer);
}

SIM_CPU_DETOUR(__wrap___sigsetjmp, save_mask_if, __real___sigsetjmp)
SIM_CPU_DETOUR(__wrap_setjmp, save_mask, __real_setjmp)

struct jump {
    void (*real)(struct __jmp_buf_tag *, int);
    struct __jmp_buf_tag *buffer;
    int value;
};

static void make_real_jump(void *argument)
{
    struct jump jump = *(struct jump *)argument;

    sim_to_guest();
    jump.real(jump.buffer, jump.value);
}

static _Noreturn void make_jump(const char *name, struct jump jump)
{
    sim_to_host();
    /* As in libc, a signal that this unblocks is taken before the jump. */
    if (jump.buffer->__mask_was_saved) {
        sim_change_mask(SIG_SETMASK, &(uint64_t){*saved_mask(jump.buffer)}, NULL);
        sim_signals_take();
    }
    sim_handlers_jump(name, sim_cpu_jump_sp(jump.buffer), make_real_jump, &jump);
}

#define JUMP(name)                                                         \
    SIM_WRAPPER(void, name, (struct __jmp_buf_tag * buffer, int value))    \
    {                                                                      \
        if (sim_mode == SIM_GUEST)                                         \
            make_jump(#name, (struct jump){__real_##name, buffer, value}); \
        __real_##name(buffer, value);                                      \
    }

JUMP(siglongjmp)
JUMP(longjmp)
JUMP(_longjmp)
JUMP(__longjmp_chk)
