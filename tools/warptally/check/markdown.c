// A check for a job's summary or a pull request. Text that is not our own is always code, where it
// can be no link, mention or markup. In a fence, a gutter keeps any line from closing it.
#include "check/check.h"

#include "output/markdown.h"
#include "output/page.h"
#include <string.h>

// With these it stays below the 65,536 characters of a comment on GitHub.
enum { SHOWN_RESULTS = 20, SHOWN_REMARKS = 4, SHOWN_LINES = 10, WIDTH = 300 };

static void put_fenced(FILE *out, const char *gutter, const char *text) {
  fputs(gutter, out);
  put_text(&(struct terminal){out, false}, text, WIDTH);
  fputc('\n', out);
}

static const char *name_of_place(struct tree *tree, const struct place *place) {
  const struct whereabouts *file = find_file(tree, place);
  return arena_printf(tree->arena, "%.200s:%u", file->in_root ? file->in_root : file->path,
                      place->line);
}

static void put_result(const struct diagnostics *all, const struct diagnostic *result, FILE *out) {
  struct arena *arena = all->tree->arena;
  const struct place *place = &result->place;
  fprintf(out, "\n**%s** (%s)", kinds[index_of_kind(result->kind)].title,
          level_names[result->level]);
  if (place->file) {
    fputs(" at ", out);
    put_code(out, name_of_place(all->tree, place), false);
  }
  if (result->kernel) {
    fputs(" in ", out);
    put_code(out, arena_printf(arena, "%.200s", result->kernel->name), false);
  }
  fputs("\n\n```text\n", out);
  if (place->text && *place->text)
    put_fenced(out, arena_printf(arena, "%u | ", place->line),
               place->text + strspn(place->text, " \t"));
  put_fenced(out, "= ", result->message);
  for (size_t i = 0; i < result->remarks.count && i < SHOWN_REMARKS; i++) {
    const struct remark *remark = &result->remarks.items[i];
    put_fenced(
        out, "= ",
        remark->place.file
            ? arena_printf(arena, "%s: %s", name_of_place(all->tree, &remark->place), remark->text)
            : remark->text);
  }
  fputs("```\n", out);
}

static void put_section(FILE *out, const char *title, words lines) {
  if (!lines.count)
    return;
  fprintf(out, "\n**%s**\n\n```text\n", title);
  for (size_t i = 0; i < lines.count && i < SHOWN_LINES; i++)
    put_fenced(out, "- ", lines.items[i]);
  if (lines.count > SHOWN_LINES)
    fprintf(out, "- and %zu more\n", lines.count - SHOWN_LINES);
  fputs("```\n", out);
}

static const char *in_brief(const struct diagnostics *all, const struct diagnostic *result) {
  struct arena *arena = all->tree->arena;
  struct place place = stand_in(all, result);
  const char *name = name_of_place(all->tree, &place);
  if (!result->acceptance)
    return arena_printf(arena, "%s: %s", name, headline_of(arena, result));
  const char *reason = result->acceptance->reason;
  return arena_printf(arena, "%s: %s: %s", name, result->kind, reason ? reason : "no reason given");
}

void write_check_markdown(const struct check *check, FILE *out) {
  struct arena *arena = check->results.tree->arena;
  words accepted = {0};
  words asides = {0};
  words warnings = {0};
  size_t count = 0;
  fprintf(out, "### warptally %s\n", describe_verdict(arena, check));
  EACH(result, check->results.list) {
    if ((*result)->acceptance)
      ADD(arena, accepted, in_brief(&check->results, *result));
    else if (++count <= SHOWN_RESULTS)
      put_result(&check->results, *result, out);
  }
  if (count > SHOWN_RESULTS)
    fprintf(out, "\nThere are %zu more, which the other formats list.\n", count - SHOWN_RESULTS);
  EACH(aside, check->asides.list)
    ADD(arena, asides, in_brief(&check->asides, *aside));
  EACH(warning, check->results.warnings)
    ADD(arena, warnings, warning->message);
  put_section(out, "Accepted in the source", accepted);
  put_section(out, "Passed with a note", asides);
  put_section(out, "Warnings", warnings);
  put_section(out, "Checked", check->checked);
}
