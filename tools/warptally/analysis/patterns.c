#include "analysis/steps.h"

#include <inttypes.h>

enum { LARGEST_STRUCT_BYTES = 64 };

// Finds the step in bytes from one lane to the next that most neighbouring active lanes agree on.
static bool find_stride(const struct example *example, int64_t *stride) {
  int64_t steps[WARP_LANES];
  int pairs = 0;
  int count = 0;
  int previous = -1;
  for (int lane = 0; lane < WARP_LANES; lane++) {
    if (!(example->mask >> lane & 1))
      continue;
    if (previous >= 0) {
      int64_t distance = (int64_t)example->address[lane] - (int64_t)example->address[previous];
      pairs++;
      if (distance % (lane - previous) == 0)
        steps[count++] = distance / (lane - previous);
    }
    previous = lane;
  }
  for (int i = 0; i < count; i++) {
    int votes = 0;
    for (int j = 0; j < count; j++)
      votes += steps[i] == steps[j];
    if (2 * votes > pairs) {
      *stride = steps[i];
      return true;
    }
  }
  return false;
}

bool is_consecutive(uint64_t size, const struct example *example) {
  if (!example || !example->mask)
    return false;
  int first = __builtin_ctz(example->mask);
  for (int lane = first; lane < WARP_LANES; lane++)
    if (example->mask >> lane & 1 &&
        example->address[lane] - example->address[first] != (uint64_t)(lane - first) * size)
      return false;
  return true;
}

static void explain_sectors(struct arena *arena, const struct site *site, const char *apart,
                            uint64_t stride, struct finding *finding) {
  finding->evidence = arena_printf(
      arena, "%s, and each uses only %u%s", apart, site->size,
      stride >= SECTOR_BYTES && site->size < SECTOR_BYTES ? " of its sector's 32" : "");
  finding->advice = stride <= LARGEST_STRUCT_BYTES
                        ? "let neighbouring lanes take neighbouring elements; keep each field of a "
                          "struct in its own array"
                        : "let threadIdx.x run along the index that is contiguous in memory, or go "
                          "through a shared tile";
}

static void explain_banks(struct arena *arena, const struct site *site,
                          const struct example *example, const char *apart, uint64_t stride,
                          struct finding *finding) {
  uint32_t banks = 0;
  for (int lane = 0; lane < WARP_LANES; lane++)
    if (example->mask >> lane & 1)
      for (uint64_t byte = 0; byte < site->size; byte += WORD_BYTES)
        banks |= 1U << ((example->address[lane] + byte) % BANK_ROW_BYTES / WORD_BYTES);
  int lanes = __builtin_popcount(example->mask);
  int used = __builtin_popcount(banks);
  if (used == 1)
    finding->evidence = arena_printf(arena, "%s, so all %d hit one bank", apart, lanes);
  else if (used < WARP_LANES)
    finding->evidence =
        arena_printf(arena, "%s, so %d lanes crowd into %d of the 32 banks", apart, lanes, used);
  else
    finding->evidence = apart;
  const char *padding = advise_padding(arena, site, example, stride);
  finding->advice =
      padding ? padding : "index it so that neighbouring lanes take neighbouring elements";
}

static void explain_copy(struct arena *arena, const struct site *site, struct finding *finding) {
  finding->evidence = arena_printf(
      arena, "each lane copies %" PRIu64 " bytes%s, which clang does in pieces of %u", site->whole,
      site->space == SPACE_GLOBAL ? describe_buffer(arena, finding) : "", site->size);
  finding->advice = "keep each field in its own array, or let the warp copy together, with "
                    "neighbouring lanes on neighbouring words";
}

void explain_pattern(struct arena *arena, const struct site *site, const struct example *example,
                     struct finding *finding) {
  name_buffer(finding, site);
  const char *in = describe_buffer(arena, finding);
  finding->advice =
      "arrange the data or the indices so that neighbouring lanes take neighbouring elements";
  if (site->via == VIA_COPY && site->whole > site->size &&
      (!example || is_consecutive(site->whole, example))) {
    finding->has_stride = example && find_stride(example, &finding->lane_stride);
    explain_copy(arena, site, finding);
    return;
  }
  if (site->via == VIA_MATRIX) {
    finding->evidence = "rows of the matrix tile start in the same banks";
    finding->advice = "pad each row by 16 bytes, or swizzle its 16-byte pieces";
    return;
  }
  if (!example) {
    if (*in && site->space == SPACE_GLOBAL)
      finding->evidence = arena_printf(arena, "the addresses are%s", in);
    return;
  }
  finding->has_stride = find_stride(example, &finding->lane_stride);
  if (!finding->has_stride) {
    finding->evidence = arena_printf(arena, "the lanes' addresses%s follow no single stride", in);
    return;
  }
  uint64_t stride = (uint64_t)llabs(finding->lane_stride);
  const char *apart =
      arena_printf(arena, "neighbouring lanes are %" PRIu64 " bytes apart%s", stride, in);
  if (stride <= site->size) {
    finding->evidence =
        arena_printf(arena, "%s, but only in short runs, with a jump after each", apart);
    const char *padding =
        site->space == SPACE_SHARED ? advise_padding(arena, site, example, 0) : NULL;
    finding->advice =
        site->space == SPACE_GLOBAL
            ? "make the runs longer: a block that is 32 threads wide keeps a warp in one row"
            : "change the row length so that the runs fall into different banks";
    if (padding)
      finding->advice = padding;
  } else if (site->space == SPACE_GLOBAL) {
    explain_sectors(arena, site, apart, stride, finding);
  } else {
    explain_banks(arena, site, example, apart, stride, finding);
  }
}
