#include "output/diff_sheet.h"

struct layout_item *add_item(struct sheet *sheet, enum item_role role, enum style style,
                             struct phrase phrase) {
  struct layout_item *item = APPEND(sheet->arena, sheet->items);
  *item = (struct layout_item){.role = role, .style = style, .phrase = phrase};
  return item;
}

void add_heading(struct sheet *sheet, struct phrase phrase) {
  add_item(sheet, ROLE_HEADING, STYLE_BOLD, phrase)->starts_group = true;
}

void add_remark(struct sheet *sheet, const char *remark) {
  add_item(sheet, ROLE_NOTE, STYLE_DIM, (struct phrase){.before = remark});
}

void add_notes(struct sheet *sheet, note_list notes) {
  EACH(note, notes)
    add_remark(sheet, note->message);
}

void add_titles(struct sheet *sheet, const char *first) {
  struct layout_item *item =
      add_item(sheet, ROLE_TITLES, STYLE_BOLD, (struct phrase){.before = first});
  item->cells[OLD] = side_names[OLD];
  item->cells[NEW] = side_names[NEW];
  item->cells[SIDES] = "change";
}

const char *show_amount(struct sheet *sheet, const struct change *change, enum side side) {
  const struct amount *amount = &change->sides[side];
  sheet->has_estimates |= amount->is_measured && amount->is_estimate;
  sheet->has_probes |= amount->probed_share > 0;
  sheet->has_ideals |= amount->ideal > 0;
  return describe_amount(sheet->arena, change, side);
}

void add_change(struct sheet *sheet, struct phrase label, const struct change *change) {
  struct layout_item *item = add_item(sheet, ROLE_ROW, style_of_change(change), label);
  for (enum side side = OLD; side < SIDES; side++)
    item->cells[side] = show_amount(sheet, change, side);
  item->cells[SIDES] = describe_change(sheet->arena, change);
}

size_t count_shown(const struct sheet *sheet, size_t count, size_t limit) {
  return sheet->show_all || count < limit ? count : limit;
}

void add_hidden(struct sheet *sheet, size_t hidden, const char *what, const char *which) {
  if (hidden)
    add_remark(sheet,
               arena_printf(sheet->arena, "and %zu more %s%s%s; `diff --all` shows %s", hidden,
                            what, hidden == 1 ? "" : "s", which, hidden == 1 ? "it" : "them"));
}

const char *name_place(struct arena *arena, const struct place *place) {
  return place->file ? arena_printf(arena, "%s:%u", place->file, place->line) : "(no line)";
}
