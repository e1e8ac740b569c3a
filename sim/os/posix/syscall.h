/* Raw system calls. */
#ifndef SIM_OS_SYSCALL_H
#define SIM_OS_SYSCALL_H

/* Makes, from guest mode, the call that the guest asked for at `site`. Returns as syscall(2) does:
 * -1 with the guest's errno set if it fails. */
long sim_syscall(const void *site, long number, const long arguments[6]);

const char *sim_syscall_name(long number); /* or NULL */

#endif
