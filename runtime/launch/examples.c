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

// The lanes that have the highest ticket, if any has one.
static uint32_t lanes_of_ordinary(const struct wt_example *example) {
  uint64_t highest = 1;
  uint32_t mask = 0;
  for (unsigned lane = 0; lane < WT_WARP_SIZE; lane++) {
    uint64_t ticket = example->address[lane] >> WT_ADDRESS_BITS;
    if (ticket > highest) {
      highest = ticket;
      mask = 0;
    }
    mask |= (uint32_t)(ticket == highest) << lane;
  }
  return mask;
}

static void begin_warp(struct kernel *kernel, const char *type, uint32_t index, uint32_t mask) {
  kernel->has_example[index] = true;
  record_begin(type);
  record_number("kernel", kernel->id);
  record_number("index", index);
  record_number("mask", mask);
}

static void write_example(struct kernel *kernel, uint32_t index, const struct wt_example *example,
                          uint64_t moment) {
  uint32_t mask = example->mask ? example->mask : lanes_of_ordinary(example);
  if (!mask)
    return;
  uint64_t first = wt_example_address(example->address[__builtin_ctz(mask)]);
  bool is_split = first - WT_EXAMPLE_IS_SIDE <= UINT8_MAX;
  uint64_t words[WT_WARP_SIZE] = {0};
  for (unsigned lane = 0; lane < WT_WARP_SIZE; lane++)
    if (mask >> lane & 1)
      words[lane] =
          is_split ? (uint8_t)example->address[lane] : wt_example_address(example->address[lane]);
  begin_warp(kernel, is_split ? "split" : "example", index, mask);
  record_numbers(is_split ? "sides" : "addresses", words, WT_WARP_SIZE);
  if (!is_split)
    write_buffer_of_lanes(mask, words, moment);
  record_end();
}

static void write_split(struct kernel *kernel, uint32_t index, uint64_t split) {
  uint32_t mask = (uint32_t)(split >> WT_WARP_SIZE);
  if (!mask)
    return;
  uint64_t sides[WT_WARP_SIZE];
  for (unsigned lane = 0; lane < WT_WARP_SIZE; lane++)
    sides[lane] = (split & mask) >> lane & 1;
  begin_warp(kernel, "split", index, mask);
  record_numbers("sides", sides, WT_WARP_SIZE);
  record_end();
}

void examples_write_new(struct kernel *kernel, void *slot, uint64_t moment) {
  const struct table *table = &kernel->table;
  uint32_t examples = table->header.examples;
  for (uint32_t i = 0; i < examples; i++)
    if (!kernel->has_example[i])
      write_example(kernel, i, (const struct wt_example *)slot + i, moment);
  for (uint32_t i = 0; i < table_splits(table); i++)
    if (!kernel->has_example[examples + i])
      write_split(kernel, examples + i, table_read_split(table, slot, i));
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
