#include "hardware/functions.h"

#include "hardware/cubins.h"
#include "hardware/source_files.h"
#include "launch/registry.h"
#include "profile/writer.h"
#include "support/compare.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

// The symbols of twins, their callees, the probes and the collector all have it.
#define OWN_CODE_MARK "__wt_"

enum { MOST_FRAMES = 64 };

struct count {
  const char *what;
  uint64_t offset;
  uint64_t value;
};

struct function {
  const char *symbol;
  uint32_t checksum;
  uint32_t id; // From 1, once it has been described.
  struct function *next;
  struct function_home home;
  const struct line_row *rows;
  size_t row_count;
  // The files that its rows name, and for each of the table's one more than its place among them.
  struct source_file **files;
  uint32_t file_count;
  uint32_t *file_numbers;
  void *counts;
  uint64_t unissued;
  bool has_changed;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_name;
static struct function *newest;

static int compare_functions(const void *a, const void *b) {
  const struct function *left = a;
  const struct function *right = b;
  int order = compare_numbers(left->checksum, right->checksum);
  return order ? order : strcmp(left->symbol, right->symbol);
}

static int compare_counts(const void *a, const void *b) {
  const struct count *left = a;
  const struct count *right = b;
  int order = compare_pointers(left->what, right->what);
  return order ? order : compare_numbers(left->offset, right->offset);
}

static const struct line_row *caller_of(const struct function *function,
                                        const struct line_row *row) {
  return row->caller ? &function->home.table->callers[row->caller - 1] : NULL;
}

static void list_files(struct function *function, bool needs_text) {
  for (size_t i = 0; i < function->row_count; i++) {
    const struct line_row *row = &function->rows[i];
    for (int frames = 0; row && frames < MOST_FRAMES; row = caller_of(function, row), frames++) {
      if (!row->file || function->file_numbers[row->file - 1])
        continue;
      struct source_file *file =
          source_file_find(&function->home.table->files[row->file - 1], needs_text);
      if (file) {
        function->files[function->file_count++] = file;
        function->file_numbers[row->file - 1] = function->file_count;
      }
    }
  }
}

static void give_lines(struct function *function, struct function_home home, bool needs_text) {
  const struct line_table *table = home.table;
  size_t index = home.index;
  size_t first = line_table_rows_up_to(table, (struct code_address){index - 1, UINT64_MAX});
  size_t end = line_table_rows_up_to(table, (struct code_address){index, UINT64_MAX});
  function->files = (struct source_file **)calloc(table->file_count + 1, sizeof *function->files);
  function->file_numbers = calloc(table->file_count + 1, sizeof *function->file_numbers);
  if (!function->files || !function->file_numbers || first == end)
    return;
  function->home = home;
  function->rows = table->rows + first;
  function->row_count = end - first;
  list_files(function, needs_text);
}

// Returns the known one, or a new one that has yet to be linked. Call with the lock.
static struct function *find_or_add(uint32_t checksum, const char *symbol, bool *is_new) {
  const struct function key = {.symbol = symbol, .checksum = checksum};
  struct function **entry = (struct function **)tfind(&key, &by_name, compare_functions);
  if (entry)
    return *entry;
  struct function *function = calloc(1, sizeof *function + strlen(symbol) + 1);
  if (!function)
    return NULL;
  function->symbol = memcpy(function + 1, symbol, strlen(symbol) + 1);
  function->checksum = checksum;
  *is_new = tsearch(function, &by_name, compare_functions);
  if (*is_new)
    return function;
  free(function);
  return NULL;
}

// The lines are sought without the lock, since that may read large files.
struct function *function_find(uint32_t cubin_checksum, const char *symbol) {
  if (!symbol || strstr(symbol, OWN_CODE_MARK))
    return NULL;
  bool is_new = false;
  pthread_mutex_lock(&lock);
  struct function *function = find_or_add(cubin_checksum, symbol, &is_new);
  pthread_mutex_unlock(&lock);
  if (!is_new)
    return function;
  struct function_home home = cubins_find(cubin_checksum, symbol);
  bool needs_text = !registry_stub_named(symbol, 0);
  pthread_mutex_lock(&lock);
  if (home.table)
    give_lines(function, home, needs_text);
  function->next = newest;
  newest = function;
  pthread_mutex_unlock(&lock);
  return function;
}

const char *functions_lasting_name(const char *name) {
  static void *names;
  char *copy = strdup(name);
  pthread_mutex_lock(&lock);
  char **entry = copy ? (char **)tsearch(copy, &names, compare_strings) : NULL;
  char *lasting = entry ? *entry : NULL;
  pthread_mutex_unlock(&lock);
  if (lasting != copy)
    free(copy);
  return lasting;
}

static struct count *find_count(struct function *function, struct count key) {
  struct count **entry = (struct count **)tfind(&key, &function->counts, compare_counts);
  if (entry)
    return *entry;
  struct count *count = malloc(sizeof *count);
  if (count && tsearch(memcpy(count, &key, sizeof key), &function->counts, compare_counts))
    return count;
  free(count);
  return NULL;
}

void function_add(struct function *function, const char *what, uint64_t offset, uint64_t count) {
  pthread_mutex_lock(&lock);
  struct count *sum = count ? find_count(function, (struct count){what, offset, 0}) : NULL;
  if (sum) {
    sum->value += count;
    function->has_changed = true;
  }
  pthread_mutex_unlock(&lock);
}

void function_add_unissued(struct function *function, uint64_t count) {
  pthread_mutex_lock(&lock);
  function->unissued += count;
  pthread_mutex_unlock(&lock);
}

static void write_routines(const struct function_home *home) {
  struct cubin_routine routine;
  size_t cursor = 0;
  record_enter("routines", '[');
  while (cubin_next_routine(home->cubin, home->index, &cursor, &routine)) {
    record_enter(NULL, '[');
    record_number(NULL, routine.offset);
    record_number(NULL, routine.size);
    record_string(NULL, routine.name);
    record_leave(']');
  }
  record_leave(']');
}

static void write_row(const struct function *function, const struct line_row *row) {
  record_enter(NULL, '[');
  record_number(NULL, row->address.offset);
  bool has_line = row->line;
  for (int frames = 0; has_line && row && frames < MOST_FRAMES;
       row = caller_of(function, row), frames++) {
    if (row->line && row->file && function->file_numbers[row->file - 1]) {
      record_number(NULL, function->file_numbers[row->file - 1] - 1);
      record_number(NULL, row->line);
    }
  }
  record_leave(']');
}

static void describe(struct function *function) {
  static uint32_t last_id;
  function->id = ++last_id;
  for (uint32_t i = 0; i < function->file_count; i++)
    source_file_write_text(function->files[i]);
  record_begin("function");
  record_number("id", function->id);
  record_string("symbol", function->symbol);
  record_enter("files", '[');
  for (uint32_t i = 0; i < function->file_count; i++)
    source_file_write(function->files[i]);
  record_leave(']');
  record_enter("rows", '[');
  for (size_t i = 0; i < function->row_count; i++)
    write_row(function, &function->rows[i]);
  record_leave(']');
  if (function->home.cubin)
    write_routines(&function->home);
  record_end();
}

static void write_count(const void *node, VISIT visit, void *state) {
  const struct count *count = *(const struct count *const *)node;
  const char **open_list = (const char **)state;
  if (visit != postorder && visit != leaf)
    return;
  if (*open_list != count->what) {
    if (*open_list)
      record_leave(']');
    record_enter(count->what, '[');
    *open_list = count->what;
  }
  record_number(NULL, count->offset);
  record_number(NULL, count->value);
}

void functions_write(const char *type, uint32_t period_log2) {
  pthread_mutex_lock(&lock);
  for (struct function *function = newest; function; function = function->next) {
    if (!function->has_changed)
      continue;
    function->has_changed = false;
    if (!function->id)
      describe(function);
    record_begin(type);
    record_number("id", function->id);
    if (period_log2)
      record_number("period_log2", period_log2);
    if (function->unissued)
      record_number("unissued", function->unissued);
    record_enter("counts", '{');
    twalk_r(function->counts, write_count, (void *)&(const char *){NULL});
    record_leave(']');
    record_leave('}');
    record_end();
  }
  pthread_mutex_unlock(&lock);
}
