// The fields that say which allocation a kernel's access went to.
#include "profile/decoder.h"

#include <inttypes.h>

struct buffer decode_buffer(struct decoder *decoder, const struct item *object) {
  if (!member_of(object, "buffer"))
    return (struct buffer){0};
  const struct item *fields = get_object(decoder, object, "buffer");
  struct calls place = {0};
  decode_place(decoder, fields, &place);
  return (struct buffer){.file = place.file,
                         .line = place.line,
                         .bytes = get_number(decoder, fields, "bytes"),
                         .is_among_others = optional_flag(fields, "among_others")};
}

const char *decode_argument_key(struct decoder *decoder, const struct item *object) {
  enum { PARAMETER, OFFSET, PARTS };
  if (!member_of(object, "argument"))
    return NULL;
  uint64_t parts[PARTS] = {0};
  get_numbers(decoder, object, "argument", parts, PARTS);
  return catalog_string(decoder->catalog,
                        make_key("%" PRIu64 " %" PRIu64, parts[PARAMETER], parts[OFFSET]).text);
}
