#include "touches/units.h"

#include <stdlib.h>
#include <string.h>

static bool add_item(struct unit *unit, struct unit_item item) {
  // It doubles at each power of two.
  if (!(unit->count & (unit->count - 1))) {
    struct unit_item *larger = realloc(unit->items, (2 * unit->count + 1) * sizeof item);
    if (!larger)
      return false;
    unit->items = larger;
  }
  unit->items[unit->count++] = item;
  return true;
}

// What is within the braces that `rest` begins with.
static struct phrase scan_braces(struct phrase *rest) {
  rest->start++;
  struct phrase inner = scan_until(rest, "}");
  rest->start += length_of(*rest) > 0;
  return inner;
}

// A function's result and a variable's attributes come before the name, in parentheses.
static struct phrase name_in(struct phrase head) {
  struct phrase before = scan_until(&head, "(");
  struct phrase name = scan_name(&before);
  if (length_of(name) || !length_of(head))
    return name;
  head.start++;
  scan_until(&head, ")");
  return scan_name(&head);
}

static struct unit_item scan_item(struct phrase *rest) {
  struct phrase words = *rest;
  struct phrase first = scan_word(&words);
  bool has_linkage = phrase_is(first, ".visible") || phrase_is(first, ".weak") ||
                     phrase_is(first, ".extern") || phrase_is(first, ".common");
  struct phrase kind = has_linkage ? scan_word(&words) : first;
  struct unit_item item = {
      .kind = ITEM_VARIABLE, .is_private = !has_linkage, .is_constant = phrase_is(kind, ".const")};
  if (phrase_is(kind, ".entry") || phrase_is(kind, ".func"))
    item.kind = ITEM_FUNCTION;
  else if (phrase_is(kind, ".shared"))
    item.kind = ITEM_SHARED;
  item.head = scan_until(rest, item.kind == ITEM_FUNCTION ? ";{" : ";");
  if (item.kind != ITEM_VARIABLE || phrase_is(kind, ".global") || item.is_constant)
    item.name = name_in(item.head);
  if (phrase_begins(*rest, "{"))
    item.body = scan_braces(rest);
  else
    rest->start += length_of(*rest) > 0;
  return item;
}

static bool read_items(struct unit *unit, struct phrase rest) {
  for (scan_blanks(&rest); length_of(rest); scan_blanks(&rest)) {
    struct phrase after = rest;
    struct phrase first = scan_word(&after);
    struct statement line;
    if (phrase_is(first, ".version")) {
      unit->version = scan_word(&after);
    } else if (phrase_is(first, ".target")) {
      unit->target = item_at(scan_until(&after, "."), 0);
    } else if (phrase_is(first, ".address_size")) {
      scan_word(&after);
    } else if (phrase_is(first, ".section")) {
      scan_until(&after, "{");
      if (length_of(after))
        scan_braces(&after);
    } else if (phrase_is(first, ".file") || phrase_is(first, ".loc")) {
      after = rest;
      if (scan_statement(&after, &line) && phrase_is(first, ".file") &&
          !add_item(unit, (struct unit_item){.kind = ITEM_FILE, .head = line.whole}))
        return false;
    } else {
      after = rest;
      if (!add_item(unit, scan_item(&after)))
        return false;
    }
    rest = after;
  }
  return true;
}

static int compare_items(const void *a, const void *b) {
  return phrase_compare((*(const struct unit_item *const *)a)->name,
                        (*(const struct unit_item *const *)b)->name);
}

static void choose_main_items(struct unit *unit) {
  for (size_t first = 0, end = 0; first < unit->count; first = end) {
    const struct unit_item *main = unit->by_name[first];
    for (; end < unit->count && !phrase_compare(unit->by_name[end]->name, main->name); end++)
      if (unit->by_name[end]->body.start || phrase_begins(main->head, ".extern"))
        main = unit->by_name[end];
    for (size_t i = first; i < end; i++)
      unit->items[unit->by_name[i] - unit->items].main = main;
  }
}

bool unit_read(struct unit *unit, struct phrase text) {
  *unit = (struct unit){.linked = unit, .linked_count = 1};
  if (read_items(unit, text))
    unit->by_name = (const struct unit_item **)calloc(unit->count + 1, sizeof *unit->by_name);
  if (!unit->by_name) {
    unit->count = 0;
    return false;
  }
  for (size_t i = 0; i < unit->count; i++)
    unit->by_name[i] = &unit->items[i];
  qsort((void *)unit->by_name, unit->count, sizeof *unit->by_name, compare_items);
  choose_main_items(unit);
  return true;
}

void unit_release(struct unit *unit) {
  free(unit->items);
  free((void *)unit->by_name);
}

const struct unit_item *unit_find(const struct unit *unit, struct phrase name) {
  const struct unit_item *key = &(struct unit_item){.name = name};
  if (!unit->count || !length_of(name))
    return NULL;
  const struct unit_item *const *found =
      (const struct unit_item *const *)bsearch((const void *)&key, (const void *)unit->by_name,
                                               unit->count, sizeof *unit->by_name, compare_items);
  return found ? (*found)->main : NULL;
}

// Takes the next run of digits. False if there is none.
static bool scan_number(struct phrase *rest, unsigned *number) {
  while (length_of(*rest) && (*rest->start < '0' || *rest->start > '9'))
    rest->start++;
  const char *start = rest->start;
  for (*number = 0; length_of(*rest) && *rest->start >= '0' && *rest->start <= '9'; rest->start++)
    *number = *number * 10 + (unsigned)(*rest->start - '0');
  return rest->start != start;
}

unsigned unit_architecture(const struct unit *unit) {
  struct phrase target = unit->target;
  unsigned number = 0;
  scan_number(&target, &number);
  return number;
}

bool unit_item_holds(const struct unit_item *variable, const char *bytes, size_t size) {
  struct phrase rest = variable->head;
  scan_until(&rest, "=");
  unsigned value = 0;
  for (size_t i = 0; i < size; i++) {
    scan_number(&rest, &value); // Zeros at the end may be left out.
    if (value != (unsigned char)bytes[i])
      return false;
  }
  return !scan_number(&rest, &value);
}
