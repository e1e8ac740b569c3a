/* What read-write locks and spin locks keep outside the guest's objects. */
#ifndef SIM_OS_LOCKS_H
#define SIM_OS_LOCKS_H

void sim_rwlocks_reset(void);
void sim_spin_locks_reset(void);

#endif
