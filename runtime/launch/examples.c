#include "launch/examples.h"

#include "profile/writer.h"
#include <string.h>

void examples_write_buffer(const struct buffer *buffer, bool is_among_others) {
  record_enter("buffer", '{');
  site_write(buffer->site);
  record_number("bytes", buffer->span);
  record_flag("among_others", is_among_others);
  record_leave('}');
}

// The buffer of the first lane that points into one, and whether other lanes point into others.
static void write_buffer_of_lanes(uint32_t mask, const uint64_t *addresses, uint64_t moment) {
  struct buffer first = {0};
  bool has_others = false;
  for (unsigned lane = 0; lane < WT_WARP_SIZE && !has_others; lane++) {
    struct buffer own;
    if (!(mask >> lane & 1) || addresses[lane] - first.address < first.span ||
        !touches_buffer_at(addresses[lane], moment, &own))
      continue;
    has_others = first.id;
    if (!first.id)
      first = own;
  }
  if (first.id)
    examples_write_buffer(&first, has_others);
}

void examples_write_new(struct kernel *kernel, const struct wt_example *examples, uint64_t moment) {
  for (uint32_t i = 0; i < kernel->table.header.examples; i++) {
    if (!examples[i].mask || kernel->has_example[i])
      continue;
    kernel->has_example[i] = true;
    uint64_t addresses[WT_WARP_SIZE] = {0};
    for (unsigned lane = 0; lane < WT_WARP_SIZE; lane++)
      if (examples[i].mask >> lane & 1)
        addresses[lane] = wt_example_address(examples[i].address[lane]);
    record_begin("example");
    record_number("kernel", kernel->id);
    record_number("index", i);
    record_number("mask", examples[i].mask);
    record_numbers("addresses", addresses, WT_WARP_SIZE);
    write_buffer_of_lanes(examples[i].mask, addresses, moment);
    record_end();
  }
}

static void write_argument(const struct kernel *kernel, uint32_t index, const char *bytes) {
  uint64_t word = 0;
  for (uint32_t offset = 0; offset + sizeof word <= table_parameter_bytes(&kernel->table, index);
       offset += sizeof word) {
    struct buffer buffer;
    memcpy(&word, bytes + offset, sizeof word);
    if (!touches_buffer_at(word, touches_moment(), &buffer))
      continue;
    record_begin("argument");
    record_number("kernel", kernel->id);
    record_numbers("argument", (uint64_t[]){index, offset}, 2);
    examples_write_buffer(&buffer, false);
    record_end();
  }
}

void examples_write_arguments(struct kernel *kernel, void *const *arguments) {
  const uint32_t needed = WT_TABLE_NAMES_ARGUMENTS | WT_TABLE_HAS_SIZES;
  if (kernel->has_written_arguments || !arguments ||
      (kernel->table.header.flags & needed) != needed)
    return;
  kernel->has_written_arguments = true;
  for (uint32_t i = 0; i < kernel->table.header.parameters; i++)
    if (arguments[i])
      write_argument(kernel, i, arguments[i]);
}
