/* The formats that reports/ writes, for other people's tools to read. */
#include "views/formats.h"

const struct view folded_view = {
    "folded", {".folded", ".collapsed"}, .write_set = report_write_folded_set};
const struct view cpuprofile_view = {
    "cpuprofile", {".cpuprofile"}, .lists_samples = true, .write_set = report_write_cpuprofile};
const struct view pprof_view = {
    "pprof", {".pprof", ".pb.gz", ".pprof.gz"}, .binary = true, .write_set = report_write_pprof};
