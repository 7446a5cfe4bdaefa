#include "source/accepting.h"

#include "analysis/steps.h"
#include "diagnostics/kinds.h"
#include "source/directive.h"
#include <string.h>

_Static_assert(ACCEPTABLE_KINDS <= 64, "a directive has a bit for each");

static struct key key_of(uint32_t line, size_t kind) {
  return make_key("%u %zu", line, kind);
}

// `skipped` is the number of the file's lines before those of the source.
static void add_comment(struct acceptor *acceptor, struct map *accepted, struct place place,
                        const struct comment *comment, uint32_t skipped) {
  struct arena *arena = acceptor->tree->arena;
  struct directive directive = read_directive(arena, comment);
  if (!directive.start)
    return;
  place.line = comment->line + skipped;
  place.column = (uint16_t)smaller((uint64_t)(directive.start - place.text) + 1, UINT16_MAX);
  if (directive.mistake)
    *APPEND(arena, acceptor->mistakes) = (struct bad_comment){place, directive.mistake};
  for (size_t kind = 0; kind < ACCEPTABLE_KINDS; kind++)
    for (uint32_t line = comment->first; directive.kinds >> kind & 1 && line <= comment->last;
         line++)
      *(struct acceptance *)map_item(arena, accepted, key_of(line + skipped, kind).text,
                                     sizeof(struct acceptance), NULL) =
          (struct acceptance){place, directive.reason};
}

static bool has_mark(const struct source *source) {
  EACH(line, source->lines)
    if (strcasestr(*line, DIRECTIVE_MARK))
      return true;
  return false;
}

// Without a source, it reads the place's own line.
static const struct map *read_comments(struct acceptor *acceptor, const struct source *source,
                                       struct place place) {
  struct arena *arena = acceptor->tree->arena;
  struct key key = source ? make_key("%p", (const void *)source)
                          : make_key("%p %u %p", (const void *)place.origin, place.line,
                                     (const void *)place.text);
  bool is_new = false;
  struct map *accepted = map_item(arena, &acceptor->by_source, key.text, sizeof *accepted, &is_new);
  const char *own = place.text ? place.text : "";
  const struct source *read = source ? source : &(struct source){{&own, 1}};
  if (!is_new || !has_mark(read))
    return accepted;
  struct arena scratch = arena_beside(arena);
  comment_list comments = find_comments(&scratch, read);
  uint32_t skipped = source ? 0 : place.line - 1;
  EACH(comment, comments) {
    place.text = source_line(read, comment->line);
    add_comment(acceptor, accepted, place, comment, skipped);
  }
  arena_release(&scratch);
  return accepted;
}

static const char *path_of(const struct file *file) {
  return file->path ? file->path : file->name;
}

// A line of host code comes without its file, which a kernel may have brought or the disk may have.
static const struct source *source_around(struct acceptor *acceptor, const struct place *place) {
  if (place->source)
    return place->source;
  const struct file *file = map_get(&acceptor->by_path, path_of(place->origin));
  const char *line = file ? source_line(file->source, place->line) : NULL;
  if (line && place->text && !strncmp(line, place->text, strlen(place->text)))
    return file->source;
  return source_on_disk(acceptor->tree, place);
}

const struct acceptance *acceptance_at(struct acceptor *acceptor, const char *kind,
                                       const struct place *place) {
  if (!place->file || place->is_in_library)
    return NULL;
  return map_get(read_comments(acceptor, source_around(acceptor, place), *place),
                 key_of(place->line, index_of_kind(kind)).text);
}

static const struct acceptance *acceptance_of_site(struct acceptor *acceptor, const char *kind,
                                                   const struct site *site) {
  const struct acceptance *found = NULL;
  EACH(frame, site->chain) {
    struct place place = place_in(frame->file, frame->line);
    found = found ? found : acceptance_at(acceptor, kind, &place);
  }
  return found;
}

const struct acceptance *acceptance_of(struct acceptor *acceptor, const struct finding *finding) {
  if (finding->harm == HARM_FAILED_LAUNCH)
    return NULL;
  const struct acceptance *found = acceptance_at(acceptor, finding->kind, &finding->place);
  if (found)
    return found;
  EACH(site, finding->sites) {
    found = acceptance_of_site(acceptor, finding->kind, *site);
    if (!found)
      break;
  }
  return found;
}

void accept_findings(struct tree *tree, struct report *report) {
  struct acceptor *acceptor = ARENA_NEW(tree->arena, struct acceptor, 1);
  acceptor->tree = tree;
  EACH(kernel, report->kernels) {
    if (!(*kernel)->code)
      continue;
    EACH(each, (*kernel)->code->files) {
      const struct file *file = *each;
      if (!file->source || !file->is_users)
        continue;
      map_put(tree->arena, &acceptor->by_path, path_of(file), (void *)file);
      read_comments(acceptor, file->source, place_in(file, 1));
    }
  }
  EACH(finding, report->findings)
    finding->acceptance = acceptance_of(acceptor, finding);
  report->acceptor = acceptor;
}
