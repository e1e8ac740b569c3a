/* The host's profile as a file for a viewer. */
#ifndef FILES_H
#define FILES_H

#include <profcore.h>

/* Either path may be NULL. Returns false, having said why, if a file could not be written. */
bool save_profile(const struct prof_profile *profile, const char *cpuprofile_path,
                  const char *pprof_path);

#endif
