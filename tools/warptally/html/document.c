// Puts the data into the page's template.
#include "html/html.h"

#include "html/parts.h"
#include "output/metrics.h"
#include <string.h>

extern const char page_template[];
#define DATA_MARK "<!--data-->"

// JSON has a < only inside strings. Without any, nothing in it can end its element.
static ssize_t write_inert(void *out, const char *bytes, size_t size) {
  for (const char *at = bytes, *end = bytes + size; at < end;) {
    const char *bracket = memchr(at, '<', (size_t)(end - at));
    fwrite(at, 1, (size_t)((bracket ? bracket : end) - at), out);
    if (!bracket)
      break;
    fputs("\\u003c", out);
    at = bracket + 1;
  }
  return (ssize_t)size;
}

static void put_meanings(struct json *json) {
  open_nested(json, "meanings", '{');
  for (enum metric_id id = 0; id < METRICS; id++)
    put_string(json, metrics[id].tag, metrics[id].meaning);
  close_nested(json, '}');
}

// Of a `report` or a `diff`; the other is null.
static void put_data(struct arena *arena, struct json *json, const struct report *report,
                     const struct diff *diff, const char *pattern) {
  struct arena scratch = arena_beside(arena);
  struct run runs[SIDES];
  size_t count = diff ? SIDES : 1;
  for (size_t i = 0; i < count; i++)
    runs[i] = begin_run(json, arena, &scratch, diff ? diff->reports[i] : report);
  open_nested(json, NULL, '{');
  put_string(json, "writer", WT_VERSION);
  put_string(json, "pattern", pattern);
  put_meanings(json);
  if (diff)
    put_comparison(runs, diff);
  open_nested(json, "runs", '[');
  for (size_t i = 0; i < count; i++)
    put_run(&runs[i]);
  close_nested(json, ']');
  close_nested(json, '}');
  arena_release(&scratch);
}

static void write_document(struct arena *arena, const struct report *report,
                           const struct diff *diff, const char *pattern, FILE *out) {
  FILE *inert = fopencookie(out, "w", (cookie_io_functions_t){.write = write_inert});
  if (!inert)
    longjmp(*arena->out_of_memory, 1);
  const char *mark = strstr(page_template, DATA_MARK);
  fwrite(page_template, 1, (size_t)(mark - page_template), out);
  fputs("<script id=\"data\" type=\"application/json\">", out);
  put_data(arena, &(struct json){.out = inert, .is_dense = true}, report, diff, pattern);
  fclose(inert);
  fputs("</script>", out);
  fputs(mark + strlen(DATA_MARK), out);
}

void write_html(struct arena *arena, const struct report *report, const char *pattern, FILE *out) {
  write_document(arena, report, NULL, pattern, out);
}

void write_diff_html(struct arena *arena, const struct diff *diff, const char *pattern, FILE *out) {
  write_document(arena, NULL, diff, pattern, out);
}
