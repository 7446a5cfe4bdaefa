// Finds the line at which each row of a line table is reported. nvcc gives a row its whole chain.
// clang gives it only the innermost line, and the pass has listed what a library's may stand for.
#include "hardware/store.h"

#include "analysis/locator.h"
#include <string.h>

// The part of the sorted inlinings that is of one library line.
struct candidates {
  const struct inlining *first;
  const struct inlining *end;
};

// What a row nearby suggests.
struct hint {
  struct frame frame; // With no file, nothing.
  uint32_t lines_apart;
  uint32_t bytes_apart;
};

// What placing needs of a kernel's code.
struct atlas {
  struct locator locator;
  LIST(struct inlining) inlined; // Sorted.
};

static int compare_frames(const struct frame *left, const struct frame *right) {
  int order = left->file == right->file ? 0 : strcmp(left->file->name, right->file->name);
  return order ? order : (left->line > right->line) - (left->line < right->line);
}

static int compare_inlinings(const void *a, const void *b) {
  const struct inlining *left = a;
  const struct inlining *right = b;
  int order = compare_frames(&left->inner, &right->inner);
  return order ? order : compare_frames(&left->shown, &right->shown);
}

static const struct atlas *atlas_of(struct builder *builder, const struct code *code) {
  struct arena *arena = builder->scratch;
  bool is_new = false;
  struct atlas *atlas = map_item(builder->arena, &builder->store->atlases,
                                 key_of_pointer(code).text, sizeof *atlas, &is_new);
  if (!is_new)
    return atlas;
  atlas->locator = index_code(arena, code ? code : &(struct code){0});
  if (code)
    EACH(inlining, code->inlined)
      *APPEND(arena, atlas->inlined) = *inlining;
  SORT(atlas->inlined, compare_inlinings);
  return atlas;
}

// The first whose `inner` or `shown` frame is not before the one given.
static const struct inlining *search(struct candidates range, bool by_inner, struct frame frame) {
  while (range.first < range.end) {
    const struct inlining *middle = range.first + (range.end - range.first) / 2;
    if (compare_frames(by_inner ? &middle->inner : &middle->shown, &frame) < 0)
      range.first = middle + 1;
    else
      range.end = middle;
  }
  return range.first;
}

static struct candidates candidates_of(const struct atlas *atlas, struct frame inner) {
  if (!atlas->inlined.count)
    return (struct candidates){0};
  struct candidates all = {atlas->inlined.items, atlas->inlined.items + atlas->inlined.count};
  return (struct candidates){search(all, true, inner),
                             search(all, true, (struct frame){inner.file, inner.line + 1, 0, 0})};
}

// The same file as the pass has it, if it does, so that counts and samples meet on its lines.
static const struct file *resolve_file(struct builder *builder, const struct atlas *atlas,
                                       const struct map *known, const struct file *file) {
  struct location location = locate(&atlas->locator, NULL, path_of(file));
  // A system header may end as the name of a user's file does.
  if (location.file && (file->is_users || !location.file->is_users))
    return location.file;
  const struct file *found = map_get(known, location.path);
  if (found && (!file->source || file->source == found->source))
    return found;
  struct file own = *file;
  if (!own.is_users || *location.path != '/') { // Only a user's file has a path, and a whole one.
    own.name = catalog_string(&builder->catalog, location.path);
    own.path = NULL;
  }
  return catalog_file(&builder->catalog, own);
}

static struct hint nearest_to(struct candidates candidates, struct frame anchor,
                              uint32_t bytes_apart) {
  struct hint best = {.lines_apart = UINT32_MAX, .bytes_apart = bytes_apart};
  const struct inlining *after = search(candidates, false, anchor);
  for (const struct inlining *at = after - (after > candidates.first);
       at <= after && at < candidates.end; at++) {
    uint32_t apart = (uint32_t)llabs((int64_t)at->shown.line - anchor.line);
    if (at->shown.file == anchor.file && apart < best.lines_apart)
      best = (struct hint){at->shown, apart, bytes_apart};
  }
  return best;
}

static bool is_as_good(struct hint hint, struct hint other) {
  if (!hint.frame.file || !other.frame.file)
    return hint.frame.file;
  return hint.lines_apart != other.lines_apart ? hint.lines_apart < other.lines_apart
                                               : hint.bytes_apart <= other.bytes_apart;
}

// Offers each ambiguous row the candidate that is nearest to the last certain row, going one way.
static void sweep(struct instruction *rows, const struct candidates *candidates, struct hint *hints,
                  size_t count, bool is_backward) {
  const struct instruction *anchor = NULL;
  for (size_t step = 0; step < count; step++) {
    size_t i = is_backward ? count - 1 - step : step;
    if (!rows[i].is_ambiguous) {
      anchor = rows[i].shown.file ? &rows[i] : anchor;
    } else if (anchor) {
      struct hint hint = nearest_to(candidates[i], anchor->shown,
                                    (uint32_t)llabs((int64_t)anchor->offset - rows[i].offset));
      if (is_as_good(hint, hints[i])) {
        hints[i] = hint;
        rows[i].shown = hint.frame;
      }
    }
  }
}

// A library's line is shown only where a site's would be: at the end of a whole chain, or in a
// function that has none of the user's.
static struct candidates place_row(const struct atlas *atlas, bool is_users_function,
                                   struct instruction *row) {
  const struct frame *shown = shown_frame(&row->chain);
  if (!shown)
    return (struct candidates){0};
  struct candidates candidates = candidates_of(atlas, row->chain.items[0]);
  if (!shown->file->is_users && candidates.first != candidates.end) {
    row->shown = candidates.first->shown;
    row->is_ambiguous = candidates.end - candidates.first > 1;
  } else if (shown->file->is_users || row->chain.count > 1 || !is_users_function) {
    row->shown = *shown;
  }
  return candidates;
}

struct instruction *place_rows(struct builder *builder, const struct function *function,
                               const struct code *code, const struct map *known) {
  struct arena *scratch = builder->scratch;
  const struct atlas *atlas = atlas_of(builder, code);
  const struct file **files = ARENA_NEW(scratch, const struct file *, function->files.count);
  bool is_users_function = false;
  for (size_t i = 0; i < function->files.count; i++) {
    files[i] = resolve_file(builder, atlas, known, &function->files.items[i]);
    is_users_function |= files[i]->is_users;
  }
  size_t count = function->rows.count;
  struct instruction *rows = ARENA_NEW(scratch, struct instruction, count);
  struct candidates *candidates = ARENA_NEW(scratch, struct candidates, count);
  for (size_t i = 0; i < count; i++) {
    rows[i].offset = function->rows.items[i].offset;
    EACH(frame, function->rows.items[i].chain)
      *APPEND(builder->arena, rows[i].chain) =
          (struct frame){files[frame->file - function->files.items], frame->line, 0, 0};
    candidates[i] = place_row(atlas, is_users_function, &rows[i]);
  }
  // In a tie the later row wins, since a call's result is used after it.
  struct hint *hints = ARENA_NEW(scratch, struct hint, count);
  sweep(rows, candidates, hints, count, false);
  sweep(rows, candidates, hints, count, true);
  return rows;
}

struct place place_of_instruction(const struct instruction *instruction) {
  return instruction->shown.file ? place_in(instruction->shown.file, instruction->shown.line)
                                 : (struct place){0};
}
