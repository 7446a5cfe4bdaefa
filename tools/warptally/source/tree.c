#include "source/tree.h"

#include "support/words.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The pass reads no larger file either.
enum { MOST_DISK_BYTES = 4 << 20, MOST_FOLDERS = 64 };

// An absolute path without "." and "..". `folder` ends in a slash.
static char *resolve(struct arena *arena, const char *folder, const char *path) {
  char *whole = arena_printf(arena, "%s%s", *path == '/' ? "" : folder, path);
  char *end = whole;
  for (const char *part = whole; *part;) {
    part += strspn(part, "/");
    size_t length = strcspn(part, "/");
    if (length == 2 && starts_with(part, "..")) {
      char *slash = memrchr(whole, '/', (size_t)(end - whole));
      end = slash ? slash : whole;
    } else if (length > 1 || (length && *part != '.')) {
      *end++ = '/';
      end = (char *)memmove(end, part, length) + length;
    }
    part += length;
  }
  *end = '\0';
  return whole;
}

static const char *follow_links(struct arena *arena, const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? arena_string(arena, real) : path;
}

static const char *as_folder(struct arena *arena, const char *path) {
  return ends_with(path, "/") ? path : arena_printf(arena, "%s/", path);
}

static const char *find_repository(struct arena *arena, const char *here) {
  for (const char *folder = here;; folder = as_folder(arena, resolve(arena, folder, ".."))) {
    if (!access(arena_printf(arena, "%s.git", folder), F_OK))
      return folder;
    if (!folder[1])
      return here;
  }
}

struct tree *open_tree(struct arena *arena, const char *root) {
  struct tree *tree = ARENA_NEW(arena, struct tree, 1);
  char here[PATH_MAX];
  tree->arena = tree->catalog.arena = arena;
  tree->here = as_folder(arena, getcwd(here, sizeof here) ? arena_string(arena, here) : "/");
  tree->root = root ? as_folder(arena, resolve(arena, tree->here, root))
                    : find_repository(arena, tree->here);
  tree->real_root = as_folder(arena, follow_links(arena, tree->root));
  return tree;
}

static const struct source *load_source(struct tree *tree, const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
      status.st_size > MOST_DISK_BYTES)
    return NULL;
  struct arena scratch = arena_beside(tree->arena);
  char *text = ARENA_NEW(&scratch, char, (size_t)status.st_size);
  FILE *file = fopen(path, "re");
  size_t length = file ? fread(text, 1, (size_t)status.st_size, file) : 0;
  if (file)
    fclose(file);
  const struct source *source = catalog_source(&tree->catalog, text, length);
  arena_release(&scratch);
  return source;
}

// A line of host code may be cut short in a profile.
static const struct source *matching_source(struct tree *tree, const char *path,
                                            const struct place *place) {
  bool is_new = false;
  const struct source **source = (const struct source **)map_item(
      tree->arena, &tree->sources, path, sizeof(const struct source *), &is_new);
  if (is_new)
    *source = load_source(tree, path);
  const char *line = source_line(*source, place->line);
  return line && place->text && *place->text && starts_with(line, place->text) ? *source : NULL;
}

static const char *below(const char *folder, const char *path) {
  return starts_with(path, folder) ? path + strlen(folder) : NULL;
}

static const char *below_root(const struct tree *tree, const char *path) {
  const char *rest = below(tree->real_root, follow_links(tree->arena, path));
  return rest ? rest : below(tree->root, path);
}

// For a program that was compiled elsewhere: the longest end of its path that names a file of the
// root with the same line.
static const char *search_root(struct tree *tree, const char *path, const struct place *place) {
  const char *end = resolve(tree->arena, "/", path);
  for (int i = 0; end && *end && i < MOST_FOLDERS; i++, end = strchr(end + 1, '/')) {
    const char *candidate = arena_printf(tree->arena, "%s%s", tree->root, end + 1);
    if (matching_source(tree, candidate, place))
      return candidate;
  }
  return NULL;
}

static const char *locate_file(struct tree *tree, const char *given, const struct place *place) {
  const char *path = resolve(tree->arena, tree->here, given);
  bool exists = !access(path, F_OK);
  if ((exists || *given == '/') && below_root(tree, path))
    return path;
  const char *found = search_root(tree, given, place);
  if (found || exists)
    return found ? found : path;
  return resolve(tree->arena, tree->root, given);
}

const struct whereabouts *find_file(struct tree *tree, const struct place *place) {
  const char *given = path_of(place->origin);
  bool is_new = false;
  struct whereabouts *found =
      map_item(tree->arena, &tree->whereabouts, given, sizeof *found, &is_new);
  if (!is_new)
    return found;
  found->path = locate_file(tree, given, place);
  found->in_root = below_root(tree, found->path);
  found->shown = below(tree->here, found->path);
  if (!found->shown)
    found->shown = found->in_root && access(found->path, F_OK) ? found->in_root : found->path;
  return found;
}

const struct source *source_on_disk(struct tree *tree, const struct place *place) {
  return matching_source(tree, find_file(tree, place)->path, place);
}

struct place place_in_argument(struct arena *arena, const char *path, uint32_t line) {
  struct file *file = ARENA_NEW(arena, struct file, 1);
  *file = (struct file){.name = path, .is_users = true, .path = path, .label = path};
  return (struct place){.file = path, .line = line, .origin = file};
}
