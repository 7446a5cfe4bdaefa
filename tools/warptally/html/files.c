// The source that a page shows: whole files where the profile has them, and single lines of the
// rest.
#include "html/parts.h"

struct shown_file {
  size_t index;
  const char *label;
  const struct source *source; // May be null.
  bool is_in_library;
  struct map seen; // Lines of `lines`.
  place_list lines;
};

static struct shown_file *file_of(struct run *run, struct place place) {
  bool is_new = false;
  struct shown_file *file = map_item(run->arena, &run->by_label, place.file, sizeof *file, &is_new);
  if (is_new) {
    *file = (struct shown_file){run->files.count, place.file, .is_in_library = place.is_in_library};
    *APPEND(run->arena, run->files) = file;
  }
  if (!file->source)
    file->source = place.source;
  return file;
}

size_t note_place(struct run *run, struct place place) {
  if (!place.file)
    return 0;
  struct shown_file *file = file_of(run, place);
  bool is_new = false;
  if (!file->source && place.text)
    map_item(run->arena, &file->seen, make_key("%u", place.line).text, 1, &is_new);
  if (is_new)
    *APPEND(run->arena, file->lines) = place;
  return file->index;
}

const struct source *source_named(const struct run *run, const char *label) {
  const struct shown_file *file = map_get(&run->by_label, label);
  return file ? file->source : NULL;
}

void put_place_of(struct run *run, const char *key, struct place place) {
  if (!place.file) {
    put_literal(run->json, key, "null");
    return;
  }
  note_place(run, place);
  open_nested(run->json, key, '{');
  put_file_and_line(run->json, place.file, place.line);

  close_nested(run->json, '}');
}

static void put_file(struct json *json, const struct shown_file *file) {
  open_nested(json, NULL, '{');
  put_string(json, "name", file->label);
  put_flag(json, "is_in_library", file->is_in_library);
  if (file->source) {
    open_nested(json, "source", '[');
    EACH(line, file->source->lines)
      put_string(json, NULL, *line);
    close_nested(json, ']');
  } else {
    open_nested(json, "lines", '{');
    EACH(place, file->lines)
      put_string(json, make_key("%u", place->line).text, place->text);
    close_nested(json, '}');
  }
  close_nested(json, '}');
}

void put_files(struct run *run) {
  open_nested(run->json, "files", '[');
  EACH(file, run->files)
    put_file(run->json, *file);
  close_nested(run->json, ']');
}
