// Checked access to the fields of a record. A field that is wrong gives a harmless value and marks
// the record as damaged, so a decoder can read on and ask once at its end.
#ifndef WARPTALLY_PROFILE_DECODER_H
#define WARPTALLY_PROFILE_DECODER_H

#include "profile/profile.h"
#include <jansson.h>

struct decoder {
  struct arena *arena;
  struct profile *profile;
  struct map known;      // What records refer to or replace, by type and identity.
  const char *bad_field; // The first that was wrong, or null.
};

void mark_bad(struct decoder *decoder, const char *field);

// `value` as a whole number below `limit`; `field` names it in the error.
uint64_t number_below(struct decoder *decoder, const json_t *value, const char *field,
                      uint64_t limit);

uint64_t get_number(struct decoder *decoder, const json_t *object, const char *field);
const char *get_string(struct decoder *decoder, const json_t *object, const char *field);
const json_t *get_array(struct decoder *decoder, const json_t *object, const char *field);
// An array of exactly `count` numbers, into `numbers`.
void get_numbers(struct decoder *decoder, const json_t *object, const char *field,
                 uint64_t *numbers, size_t count);
// The index of the field's value among `names`, or `count` for a name of a later version.
size_t get_choice(struct decoder *decoder, const json_t *object, const char *field,
                  const char *const *names, size_t count);

// These give zero, null or false for a field that is absent.
uint64_t optional_number(struct decoder *decoder, const json_t *object, const char *field);
const char *optional_string(struct decoder *decoder, const json_t *object, const char *field);
bool optional_flag(const json_t *object, const char *field);

// Adds a record to the decoder's profile, or marks it as damaged. Unknown types are passed over.
void decode_record(struct decoder *decoder, const json_t *record);
const struct code *decode_code(struct decoder *decoder, const json_t *object);

#endif
