// A diff for a pull request, in GitHub's Markdown. Text that is not our own is always code, where
// it can be no link, mention or markup.
#include "output/diff.h"

#include "output/markdown.h"
#include "output/page.h"
#include <string.h>

// Our own words may have code in them.
static void put_words(FILE *out, const char *words) {
  for (; words && *words; words++) {
    if (strchr("*~<_", *words))
      fputc('\\', out);
    fputc(*words, out);
  }
}

static void put_phrase(FILE *out, struct phrase phrase, bool is_in_table) {
  put_words(out, phrase.before);
  if (phrase.quoted)
    put_code(out, phrase.quoted, is_in_table);
  put_words(out, phrase.after);
}

static void put_cells(FILE *out, const struct layout_item *item) {
  const char *emphasis = item->role == ROLE_SECTION ? "**" : "";
  fprintf(out, "| %s", emphasis);
  put_phrase(out, item->phrase, true);
  fputs(emphasis, out);
  for (size_t i = 0; i <= SIDES; i++) {
    fputs(" | ", out);
    put_words(out, item->cells[i]);
  }
  fputs(item->role == ROLE_TITLES ? " |\n|---|--:|--:|---|\n" : " |\n", out);
}

// The role that an item's block has.
static enum item_role block_of(const struct layout_item *item) {
  if (item->role >= ROLE_TITLES)
    return ROLE_ROW;
  return item->role == ROLE_NOTE ? ROLE_ENTRY : item->role;
}

static void put_item(FILE *out, const struct layout_item *item, bool starts_block) {
  static const struct layout_item titles = {ROLE_TITLES, .cells = {"old", "new", "change"}};
  if (block_of(item) == ROLE_ROW) {
    if (starts_block && item->role != ROLE_TITLES)
      put_cells(out, &titles);
    put_cells(out, item);
    return;
  }
  // No line of source can close the fence, since its gutter comes first.
  if (item->role == ROLE_SOURCE) {
    fprintf(out, "%s%s", starts_block ? "```diff\n" : "", item->phrase.before);
    put_text(&(struct terminal){out, false}, item->phrase.quoted, LONGEST_LINE);
  } else {
    bool is_paragraph = item->role == ROLE_ENTRY && item->starts_group;
    const char *mark = is_paragraph ? "" : "- ";
    fputs(item->role == ROLE_HEADING ? "### " : mark, out);
    put_phrase(out, item->phrase, false);
  }
  fputc('\n', out);
}

void write_diff_markdown(layout items, FILE *out) {
  EACH(item, items) {
    bool is_first = item == items.items;
    bool starts_block = is_first || item->starts_group || block_of(item) != block_of(item - 1);
    fputs(starts_block && !is_first ? "\n" : "", out);
    put_item(out, item, starts_block);
    bool is_last = item + 1 == items.items + items.count;
    if (item->role == ROLE_SOURCE && (is_last || item[1].role != ROLE_SOURCE))
      fputs("```\n", out);
  }
}
