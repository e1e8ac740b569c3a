/* The host's profile as a file for a viewer. */
#ifndef FILES_H
#define FILES_H

#include <profcore.h>

/* Either path may be NULL. Returns false, having said why, if a file could not be written. */
bool save_profile(const struct prof_profile *profile, const char *cpuprofile_path,
                  const char *pprof_path);

#ifdef HAVE_PROFREPORT
#include <profreport.h>

/* The same for one file. */
bool save_profile_as(const struct prof_profile *profile, enum profreport_format format,
                     const char *path);
#endif

#endif
