// Checked access to the fields of a record. A field that is wrong gives a harmless value and marks
// the record as damaged, so a decoder can read on and ask once at its end.
#ifndef WARPTALLY_PROFILE_DECODER_H
#define WARPTALLY_PROFILE_DECODER_H

#include "profile/catalog.h"
#include "profile/item.h"
#include "profile/limits.h"

struct decoder {
  struct arena *arena; // The profile's.
  struct catalog *catalog;
  struct profile *profile;
  struct map known; // What records refer to or replace, by type and identity.
  struct map sources;
  // The first field that was wrong or, with a limit, what there was too much of.
  const char *fault;
  uint64_t passed_limit;
};

void mark_bad(struct decoder *decoder, const char *field);
// Marks the record unless `amount` of `what` is within the limit.
bool check_limit(struct decoder *decoder, uint64_t amount, uint64_t limit, const char *what);

// `value` as a whole number below `limit`; `field` names it in the error.
uint64_t number_below(struct decoder *decoder, const struct item *value, const char *field,
                      uint64_t limit);
uint32_t line_number(struct decoder *decoder, const struct item *value, const char *field);

uint64_t get_number(struct decoder *decoder, const struct item *object, const char *field);
// Lasts as long as the record.
const char *get_text(struct decoder *decoder, const struct item *object, const char *field);
// The catalog's copy.
const char *get_name(struct decoder *decoder, const struct item *object, const char *field);
const struct item *get_array(struct decoder *decoder, const struct item *object, const char *field);
const struct item *get_object(struct decoder *decoder, const struct item *object,
                              const char *field);
// The catalog's copy of the key of an object's member.
const char *get_key(struct decoder *decoder, const struct item *member);
// An array of exactly `count` numbers, into `numbers`.
void get_numbers(struct decoder *decoder, const struct item *object, const char *field,
                 uint64_t *numbers, size_t count);
// The index of the field's value among `names`, or `count` for a name of a later version.
size_t get_choice(struct decoder *decoder, const struct item *object, const char *field,
                  const char *const *names, size_t count);

// These give zero, null or false for a field that is absent.
uint64_t optional_number(struct decoder *decoder, const struct item *object, const char *field);
// The profile's copy.
const char *optional_string(struct decoder *decoder, const struct item *object, const char *field);
const char *optional_name(struct decoder *decoder, const struct item *object, const char *field);
// The same with the limit for paths.
const char *optional_path(struct decoder *decoder, const struct item *object, const char *field);
bool optional_flag(const struct item *object, const char *field);

// The item that an earlier record made under this key, for this one to overwrite, or a new one.
void *latest(struct decoder *decoder, struct key key, size_t size, bool *is_new);

// Each adds to the decoder's profile, or marks the record as damaged. Unknown types are passed
// over.
void decode_record(struct decoder *decoder, const struct item *record);
const struct code *decode_code(struct decoder *decoder, const struct item *object);
// anatomy.c: for a `code` that has its files, sites and blocks.
const struct anatomy *decode_anatomy(struct decoder *decoder, const struct item *object,
                                     const struct code *code);
// One of a `files` array, not yet in the catalog.
struct file decode_file(struct decoder *decoder, const struct item *object);
// Continues from `hash` with the texts that a `files` array refers to.
uint64_t hash_sources(struct decoder *decoder, uint64_t hash, const struct item *files);

// Sets the file, the line and its text.
void decode_place(struct decoder *decoder, const struct item *record, struct calls *calls);

// lifetimes.c: false for a type that is not one of its own.
bool decode_lifetime_record(struct decoder *decoder, const char *type, const struct item *record);

// buffers.c: each takes the object that may have such a field. The key is the catalog's, or null.
struct buffer decode_buffer(struct decoder *decoder, const struct item *object);
const char *decode_argument_key(struct decoder *decoder, const struct item *object);

// hardware.c
struct setup decode_setup(struct decoder *decoder, const struct item *record);
struct time_range decode_time_range(struct decoder *decoder, const struct item *record);
void decode_metrics(struct decoder *decoder, const struct item *record);
void decode_missed(struct decoder *decoder, const struct item *record);

// functions.c
void decode_function(struct decoder *decoder, const struct item *record);
void decode_samples(struct decoder *decoder, const struct item *record);
void decode_sass(struct decoder *decoder, const struct item *record);

// timeline.c: passes over a type that is not one of the timeline's.
void decode_timeline_record(struct decoder *decoder, const char *type, const struct item *record);

// process.c
uint32_t optional_rank(struct decoder *decoder, const struct item *header);
void decode_header(struct decoder *decoder, const struct item *header);
void decode_device(struct decoder *decoder, const struct item *record);
void decode_warning(struct decoder *decoder, const struct item *record);
void decode_memory(struct decoder *decoder, const struct item *record);
void decode_end(struct decoder *decoder, const struct item *record);

#endif
