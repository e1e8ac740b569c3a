/* Checks of arguments, which leave a message for prof_invalid_text. */
#ifndef PROF_VALID_H
#define PROF_VALID_H

#include "profcore.h"

/* The message must be a literal. */
void prof_note_not_valid(const char *message);

#define REQUIRE(condition, otherwise) ((condition) || (prof_note_not_valid(otherwise), false))
#define GIVEN(pointer) REQUIRE(pointer, #pointer " is NULL")
#define AT_MOST(value, most) REQUIRE((uint64_t)(value) <= (most), #value " is out of range")

#endif
