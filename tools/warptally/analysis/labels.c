// A file's name is relative to where the compiler ran, so two files can have one name. They are
// told apart by their folders or, where those are unknown or equal and the text is not, by a
// number.
#include "analysis/steps.h"

#include <string.h>

struct namesakes {
  const char *path; // The first that is known.
  bool differ;
  size_t common; // The length of the folder that holds them all.
};

struct versions {
  size_t count;
};

static void add_path(struct namesakes *namesakes, const char *path) {
  if (!namesakes->path)
    *namesakes = (struct namesakes){path, false, strlen(path)};
  if (path == namesakes->path)
    return;
  size_t common = 0;
  for (size_t i = 0; i < namesakes->common && path[i] == namesakes->path[i]; i++)
    if (path[i] == '/' && i)
      common = i + 1;
  namesakes->differ = true;
  namesakes->common = common;
}

void label_files(struct arena *arena, const struct catalog *catalog) {
  struct arena scratch = arena_beside(arena);
  struct map by_name = {0};
  EACH(file, catalog->files)
    if ((*file)->path)
      add_path(map_item(&scratch, &by_name, (*file)->name, sizeof(struct namesakes), NULL),
               (*file)->path);
  struct map by_label = {0};
  struct map labels = {0};
  EACH(each, catalog->files) {
    struct file *file = *each;
    const struct namesakes *namesakes = map_get(&by_name, file->name);
    if (file->path && namesakes->differ)
      file->label = file->path + namesakes->common;
    if (!file->source)
      continue;
    struct versions *versions = map_item(&scratch, &by_label, file->label, sizeof *versions, NULL);
    bool is_new = false;
    const char **label = (const char **)map_item(
        &scratch, &labels, make_key("%p %p", (void *)versions, (const void *)file->source).text,
        sizeof *label, &is_new);
    if (is_new)
      *label = versions->count++ ? arena_printf(arena, "%s (%zu)", file->label, versions->count)
                                 : file->label;
    file->label = *label;
  }
  arena_release(&scratch);
}
