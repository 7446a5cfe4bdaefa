#include "analysis/steps.h"

#include <string.h>

struct placed_site {
  struct place place;
  const struct site *site;
};

const char *source_line(const struct source *source, uint32_t line) {
  return source && line >= 1 && line <= source->lines.count ? source->lines.items[line - 1] : NULL;
}

struct place place_in(const struct file *file, uint32_t line) {
  return (struct place){
      file->label, line, source_line(file->source, line), file->source, !file->is_users, 0, file};
}

const struct frame *shown_frame(const frame_list *chain) {
  const struct frame *chosen = NULL;
  EACH(frame, *chain) {
    chosen = frame;
    if (frame->file->is_users)
      break;
  }
  return chosen;
}

struct place place_of_site(const struct site *site) {
  const struct frame *chosen = shown_frame(&site->chain);
  if (!chosen)
    return (struct place){0};
  struct place place = place_in(chosen->file, chosen->line);
  place.column = chosen->column;
  return place;
}

static int compare_texts(const char *left, const char *right) {
  return left == right ? 0 : strcmp(left ? left : "", right ? right : "");
}

int compare_places(const struct place *left, const struct place *right) {
  int order = compare_texts(left->file, right->file);
  return order ? order : (left->line > right->line) - (left->line < right->line);
}

static int compare_sites(const void *a, const void *b) {
  const struct placed_site *left = a;
  const struct placed_site *right = b;
  int order = compare_places(&left->place, &right->place);
  if (!order)
    order = compare_texts(left->site->reason, right->site->reason);
  return order ? order : (left->site > right->site) - (left->site < right->site);
}

struct traffic traffic_in(const uint64_t *values, const struct site *site) {
  const uint64_t *own = values + site->at;
  return (struct traffic){own[AT_EXECUTIONS],
                          own[AT_LANES],
                          own[AT_TRANSACTIONS],
                          own[AT_IDEAL],
                          site->has_collisions ? values[site->collisions_at] : 0,
                          site->has_collisions ? own[AT_EXECUTIONS] : 0};
}

double instructions_in(const uint64_t *values, const struct code *code) {
  double instructions = 0;
  EACH(block, code->blocks)
    instructions += (double)block->instructions * (double)values[block->at + AT_EXECUTIONS];
  return instructions;
}

struct traffic site_traffic(const struct kernel *kernel, const struct site *site) {
  return traffic_in(kernel->values, site);
}

void add_traffic(struct traffic *sum, struct traffic more) {
  add_capped(&sum->requests, more.requests);
  add_capped(&sum->lanes, more.lanes);
  add_capped(&sum->transactions, more.transactions);
  add_capped(&sum->ideal_transactions, more.ideal_transactions);
  add_capped(&sum->collisions, more.collisions);
  add_capped(&sum->checked_requests, more.checked_requests);
}

struct traffic line_traffic(const struct line *line, enum space space) {
  struct traffic sum = {0};
  for (enum operation op = 0; op < OPERATIONS; op++)
    add_traffic(&sum, line->memory[space][op]);
  return sum;
}

// Sites come in order of place and reason, so an equal entry can only be the last.
static void add_unmeasured(struct arena *arena, struct kernel *kernel,
                           const struct placed_site *new) {
  const struct site *site = new->site;
  size_t count = kernel->unmeasured.count;
  struct unmeasured *entry = count ? &kernel->unmeasured.items[count - 1] : NULL;
  if (!entry || entry->launches || entry->reason != site->reason ||
      compare_places(&entry->place, &new->place)) {
    entry = APPEND(arena, kernel->unmeasured);
    *entry = (struct unmeasured){
        .reason = site->reason, .place = new->place, .is_unknown = site->is_unknown};
  }
  if (site->has_counts)
    add_capped(&entry->executions, kernel->values[site->at + AT_EXECUTIONS]);
  if (site->has_counts && kernel->margins)
    add_capped(&entry->margin, kernel->margins[site->at + AT_EXECUTIONS]);
}

static void add_to_line(struct arena *arena, struct kernel *kernel, const struct placed_site *new) {
  struct line *line = kernel->lines.count ? &kernel->lines.items[kernel->lines.count - 1] : NULL;
  if (!line || compare_places(&line->place, &new->place)) {
    line = &kernel->lines.items[kernel->lines.count++];
    line->place = new->place;
  }
  const struct site *site = new->site;
  *APPEND(arena, line->sites) = site;
  line->is_approximate |= site->is_approximate;
  if (site->kind == SITE_MEMORY) {
    add_traffic(&line->memory[site->space][site->op], site_traffic(kernel, site));
  } else if (site->kind == SITE_PREDICATED) {
    add_capped(&line->predicated, kernel->values[site->at + AT_EXECUTIONS]);
  } else {
    add_capped(&line->executions, kernel->values[site->at + AT_EXECUTIONS]);
    add_capped(&line->divergent, kernel->values[site->at + AT_DIVERGENT]);
    line->idle_lanes += kernel->idle_lanes[site - kernel->code->sites.items];
  }
}

void sum_lines(struct arena *arena, struct kernel *kernel) {
  LIST(struct placed_site) ran = {0};
  EACH(site, kernel->code->sites)
    if (!site->has_counts || kernel->values[site->at + AT_EXECUTIONS])
      *APPEND(arena, ran) = (struct placed_site){place_of_site(site), site};
  SORT(ran, compare_sites);
  // Lines are large, so their list is made at its full size and does not grow.
  size_t places = 0;
  EACH(each, ran)
    places += each == ran.items || compare_places(&each[-1].place, &each->place);
  kernel->lines.items = ARENA_NEW(arena, struct line, places);
  EACH(each, ran) {
    if (each->site->kind == SITE_UNMEASURED)
      add_unmeasured(arena, kernel, each);
    else
      add_to_line(arena, kernel, each);
  }
}
