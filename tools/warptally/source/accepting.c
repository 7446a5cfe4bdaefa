#include "source/accepting.h"

#include "analysis/steps.h"
#include "diagnostics/kinds.h"
#include "source/directive.h"
#include <string.h>

_Static_assert(ACCEPTABLE_KINDS <= 64, "a directive has a bit for each");

// The lines in the braces that an accepting comment's statement opens.
struct body {
  size_t kind;
  uint32_t first;
  uint32_t last;
  struct acceptance *acceptance;
};

// What the comments of one source accept.
struct accepted {
  struct map by_line;
  LIST(struct body) bodies;
};

static struct key key_of(uint32_t line, size_t kind) {
  return make_key("%u %zu", line, kind);
}

// `skipped` is the number of the file's lines before those of the source.
static void add_comment(struct acceptor *acceptor, struct accepted *accepted, struct place place,
                        const struct comment *comment, uint32_t skipped) {
  struct arena *arena = acceptor->tree->arena;
  struct directive directive = read_directive(arena, comment);
  if (!directive.start)
    return;
  place.line = comment->line + skipped;
  place.column = (uint16_t)smaller((uint64_t)(directive.start - place.text) + 1, UINT16_MAX);
  if (directive.mistake)
    *APPEND(arena, acceptor->mistakes) = (struct bad_comment){place, directive.mistake};
  for (size_t kind = 0; kind < ACCEPTABLE_KINDS; kind++) {
    if (!(directive.kinds >> kind & 1))
      continue;
    struct acceptance *acceptance = ARENA_NEW(arena, struct acceptance, 1);
    *acceptance = (struct acceptance){place, directive.reason, false};
    for (uint32_t line = comment->first; line <= comment->last; line++)
      map_put(arena, &accepted->by_line, arena_string(arena, key_of(line + skipped, kind).text),
              acceptance);
    if (comment->body_last)
      *APPEND(arena, accepted->bodies) =
          (struct body){kind, comment->last + skipped, comment->body_last + skipped, acceptance};
  }
}

static bool has_mark(const struct source *source) {
  EACH(line, source->lines)
    if (strcasestr(*line, DIRECTIVE_MARK))
      return true;
  return false;
}

// Without a source, it reads the place's own line.
static const struct accepted *read_comments(struct acceptor *acceptor, const struct source *source,
                                            struct place place) {
  struct arena *arena = acceptor->tree->arena;
  struct key key = source ? key_of_pointer(source)
                          : make_key("%p %u %p", (const void *)place.origin, place.line,
                                     (const void *)place.text);
  bool is_new = false;
  struct accepted *accepted =
      map_item(arena, &acceptor->by_source, key.text, sizeof *accepted, &is_new);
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

// Null if it is no place of the user's.
static const struct accepted *comments_around(struct acceptor *acceptor,
                                              const struct place *place) {
  return place->file && !place->is_in_library
             ? read_comments(acceptor, source_around(acceptor, place), *place)
             : NULL;
}

const struct acceptance *acceptance_at(struct acceptor *acceptor, const char *kind,
                                       const struct place *place) {
  const struct accepted *accepted = comments_around(acceptor, place);
  struct acceptance *found =
      accepted ? map_get(&accepted->by_line, key_of(place->line, index_of_kind(kind)).text) : NULL;
  if (found)
    found->is_heeded = true;
  return found;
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

static void blame_comments_at(struct acceptor *acceptor, const char *kind, struct place place) {
  const struct accepted *accepted = comments_around(acceptor, &place);
  size_t index = index_of_kind(kind);
  for (size_t i = 0; accepted && i < accepted->bodies.count; i++) {
    const struct body *body = &accepted->bodies.items[i];
    if (body->kind != index || place.line < body->first || place.line > body->last ||
        body->acceptance->is_heeded)
      continue;
    body->acceptance->is_heeded = true;
    *APPEND(acceptor->tree->arena, acceptor->mistakes) = (struct bad_comment){
        body->acceptance->place,
        arena_printf(acceptor->tree->arena,
                     "this comment does not hold inside the braces; to accept '%s' on line %u, "
                     "move it there",
                     kind, place.line)};
  }
}

void blame_comments_around(struct acceptor *acceptor, const struct finding *finding) {
  if (finding->harm == HARM_FAILED_LAUNCH)
    return;
  blame_comments_at(acceptor, finding->kind, finding->place);
  if (finding->sites.count)
    EACH(frame, finding->sites.items[0]->chain)
      blame_comments_at(acceptor, finding->kind, place_in(frame->file, frame->line));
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
  EACH(finding, report->findings)
    if (!finding->acceptance)
      blame_comments_around(acceptor, finding);
  report->acceptor = acceptor;
}
