/* What differs between the versions of V8 whose logs are read. */
#ifndef HARNESS_IMPORT_VERSIONS_H
#define HARNESS_IMPORT_VERSIONS_H

#include "v8log/read/fields.h"

enum {
    V8_NEWEST_MAJOR = 14
};

struct dialect {
    uint64_t major, minor; /* of its first version */
    bool quotes;           /* texts may stand in double quotes, and then have no escapes */
    const uint8_t *states; /* the enum v8_state of each number, or NULL if they are the same */
    size_t state_count;
};

/* Returns NULL for a version that is too old to read. */
const struct dialect *dialect_of(uint64_t major, uint64_t minor);
/* Takes the quotes off a field, and says whether it had them. */
bool dialect_unquote(const struct dialect *dialect, struct span *field);

#endif
