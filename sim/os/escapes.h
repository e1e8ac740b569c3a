/* System calls that pass the stand-ins by: the guest's own instruction, and a real call that
 * blocks.
 */
#ifndef SIM_OS_ESCAPES_H
#define SIM_OS_ESCAPES_H

/* Has the kernel turn each system call that a guest makes outside libc into a trap, if it can. */
void sim_escapes_begin(void);
/* The same for the child of a real fork that ran no handlers. */
void sim_escapes_begin_again(void);

#endif
