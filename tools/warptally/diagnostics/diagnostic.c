#include "diagnostics/diagnostic.h"

#include "analysis/steps.h"
#include "memory/memory.h"
#include "output/finding_text.h"
#include "support/words.h"

enum { MOST_RELATED = 8 };

const char *find_warning(const struct report *report, const char *codes) {
  EACH(warning, report->warnings)
    if (is_one_of(warning->code, codes))
      return warning->message;
  return NULL;
}

struct diagnostics begin_diagnostics(const struct report *report) {
  struct tree *tree = report->acceptor->tree;
  return (struct diagnostics){.tree = tree,
                              .fallback = place_in_argument(tree->arena, report->first_path, 1),
                              .is_whole = true};
}

void add_remark_at(struct arena *arena, struct diagnostic *diagnostic, struct place place,
                   const char *text) {
  if (text)
    *APPEND(arena, diagnostic->remarks) = (struct remark){place, text};
}

static void relate(struct arena *arena, struct diagnostic *diagnostic, struct place place,
                   const char *text) {
  if (place.file && compare_places(&place, &diagnostic->place))
    add_remark_at(arena, diagnostic, place, text);
}

// A line may have several sites, and the finding's column is that of the one that it speaks of.
static const struct site *site_of(const struct finding *finding) {
  EACH(site, finding->sites)
    if (place_of_site(*site).column == finding->place.column)
      return *site;
  return finding->sites.count ? finding->sites.items[0] : NULL;
}

static void add_inlinings(struct arena *arena, struct diagnostic *diagnostic,
                          const struct site *site) {
  size_t count = 0;
  EACH(frame, site->chain) {
    if (frame <= shown_frame(&site->chain) || !frame->file->is_users)
      continue;
    if (++count > MOST_RELATED)
      break;
    struct place place = place_in(frame->file, frame->line);
    place.column = frame->column;
    add_remark_at(arena, diagnostic, place, "inlined here");
  }
}

static struct place place_with_column(const struct host_frame *frame) {
  struct place place = place_of_frame(frame);
  place.column = frame && frame->column <= UINT16_MAX ? (uint16_t)frame->column : 0;
  return place;
}

static void add_lifetime(struct arena *arena, struct diagnostic *diagnostic,
                         const struct lifetime_facts *facts) {
  static const char *const roles[EXAMPLE_FRAMES] = {
      [FRAME_FIRST_USE] = "first used here",
      [FRAME_LAST_USE] = "last used here",
      [FRAME_FREE] = "freed here",
  };
  struct place own = place_with_column(facts->frame);
  if (!compare_places(&own, &diagnostic->place))
    diagnostic->place.column = own.column;
  add_remark_at(arena, diagnostic, (struct place){0}, facts->early_free);
  const struct host_frame *caller = facts->frame ? facts->frame->caller : NULL;
  for (int i = 0; caller && i < MOST_RELATED; i++, caller = caller->caller)
    relate(arena, diagnostic, place_with_column(caller), "called from here");
  relate(arena, diagnostic, place_with_column(facts->allocated_at), "allocated here");
  for (size_t i = 0; i < EXAMPLE_FRAMES; i++)
    relate(arena, diagnostic, place_with_column(facts->frames[i]), roles[i]);
}

struct diagnostic *add_diagnostic(struct diagnostics *all, const struct finding *finding) {
  struct arena *arena = all->tree->arena;
  struct diagnostic *diagnostic = ARENA_NEW(arena, struct diagnostic, 1);
  *APPEND(arena, all->list) = diagnostic;
  *diagnostic = (struct diagnostic){.kind = finding->kind,
                                    .level = kinds[index_of_kind(finding->kind)].level,
                                    .kernel = finding->kernel,
                                    .place = finding->place,
                                    .message = finding->message,
                                    .acceptance = finding->acceptance,
                                    .is_estimate = finding_is_estimate(finding)};
  const struct place here = {0};
  add_remark_at(arena, diagnostic, here, describe_lost_line(finding));
  add_remark_at(arena, diagnostic, here, finding->evidence);
  add_remark_at(arena, diagnostic, here, finding->advice);
  const struct site *site = site_of(finding);
  if (site) {
    struct place own = place_of_site(site);
    if (!diagnostic->place.column && !compare_places(&own, &diagnostic->place))
      diagnostic->place.column = own.column;
    add_inlinings(arena, diagnostic, site);
  }
  if (finding->lifetime)
    add_lifetime(arena, diagnostic, finding->lifetime);
  return diagnostic;
}

void add_bad_comments(struct diagnostics *all, const struct acceptor *acceptor) {
  EACH(mistake, acceptor->mistakes)
    add_diagnostic(all, &(struct finding){.kind = "bad-comment",
                                          .place = mistake->place,
                                          .message = mistake->message});
}

struct diagnostics diagnose_report(const struct report *report) {
  struct diagnostics all = begin_diagnostics(report);
  struct arena *arena = all.tree->arena;
  const struct page page = {.arena = arena, .report = report};
  const struct place here = {0};
  EACH(finding, report->findings) {
    struct diagnostic *diagnostic = add_diagnostic(&all, finding);
    diagnostic->message =
        arena_printf(arena, "%s%s", finding->message, describe_origin(&page, finding));
    if (finding_is_uncertain(finding))
      diagnostic->level = LEVEL_NOTE;
    if (finding->estimate.basis && !finding->is_covered)
      add_remark_at(
          arena, diagnostic, here,
          arena_printf(arena, "the kernel's speed-up is %s", describe_estimate(&page, finding)));
    add_remark_at(arena, diagnostic, here, describe_caveat(&page, finding));
    for (size_t i = 1; i < finding->places.count && i <= MOST_RELATED; i++)
      relate(arena, diagnostic, finding->places.items[i], "the estimate is for this line too");
  }
  add_bad_comments(&all, report->acceptor);
  EACH(warning, report->warnings)
    *APPEND(arena, all.warnings) = *warning;
  all.is_whole = !find_warning(report, CUT_OFF " unreadable nothing-counted no-kernels");
  return all;
}

struct place stand_in(const struct diagnostics *all, const struct diagnostic *diagnostic) {
  struct place place = diagnostic->place;
  if (!place.file && diagnostic->kernel)
    place = place_of_launch(diagnostic->kernel);
  return place.file ? place : all->fallback;
}

const char *headline_of(struct arena *arena, const struct diagnostic *diagnostic) {
  return diagnostic->kernel ? arena_printf(arena, "in kernel " NAME_FORMAT ", %s",
                                           diagnostic->kernel->name, diagnostic->message)
                            : diagnostic->message;
}
