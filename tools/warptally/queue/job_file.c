#include "queue/job_file.h"

#include "profile/catalog.h"
#include "profile/lines.h"
#include "queue/size.h"
#include <errno.h>
#include <string.h>

#define PROFILE_PREFIX "profile="

// Null, or why there is no use in reading on.
static const char *refuse_line(struct arena *arena, const struct lines *lines,
                               enum line_state state) {
  const char *kind = why_not_text(lines);
  bool is_first = lines->number == 1 && lines->length > 1;
  if (is_first && !memcmp(lines->text, "{\"", 2))
    kind = "it is JSON, such as a profile";
  if (is_first && kind && !memcmp(lines->text, "\177E", 2))
    kind = "it is a program, so write its command line into a file first";
  if (kind)
    return arena_printf(arena, "this is no job file; %s", kind);
  if (state == LINE_TOO_LONG)
    return arena_printf(arena, "a line may have %d bytes; put a longer command into a script",
                        MOST_JOB_LINE_BYTES);
  if (lines->bytes_read > MOST_JOB_FILE_BYTES)
    return arena_printf(arena, "a job file may have %d MiB", MOST_JOB_FILE_BYTES >> 20);
  return NULL;
}

// These two move `text` past the need, and return null or a mistake.

static const char *read_profile_name(struct arena *arena, char **text, struct need *need) {
  char *name = *text + strlen(PROFILE_PREFIX);
  size_t length = word_length(name);
  words parts = {0};
  *text = name + length;
  if (!split_at_spaces(arena, arena_printf(arena, "%.*s", (int)length, name), &parts) ||
      !parts.count || !*parts.items[0])
    return PROFILE_PREFIX " needs the name of a profile, as in " PROFILE_PREFIX "x.jsonl ./x";
  const char *path = parts.items[0];
  if (starts_with(name, "~/") && getenv("HOME"))
    path = arena_printf(arena, "%s%s", getenv("HOME"), path + 1);
  *need = (struct need){.source = NEED_PROFILE, .profile = path};
  return NULL;
}

static const char *read_need(struct arena *arena, char **text, struct need *need) {
  if (starts_with(*text, PROFILE_PREFIX))
    return read_profile_name(arena, text, need);
  struct typed_size size = read_size(arena, *text);
  if (!size.length)
    return NULL;
  *need = (struct need){.source = NEED_SIZE, .bytes = size.bytes};
  *text += size.length;
  *text += count_blanks(*text);
  *text += **text == ':';
  return size.problem;
}

static const char *read_job(struct arena *arena, char *text, struct job *job) {
  const char *problem = read_need(arena, &text, &job->need);
  if (problem)
    return problem;
  job->has_stated_need = job->need.source != NEED_UNKNOWN;
  text += count_blanks(text);
  if (job->has_stated_need && (starts_with(text, PROFILE_PREFIX) || read_size(arena, text).length))
    return "a line takes one size or one profile before its command";
  text[command_length(text)] = '\0';
  job->command = text;
  split_at_spaces(arena, text, &job->words);
  return *text ? NULL : "the command is missing; it follows on the same line, as in: 2G ./x";
}

// Files that were joined have a byte order mark on later lines too.
static char *text_of(struct arena *arena, const struct lines *lines) {
  if (!lines->length)
    return NULL;
  const char *start = skip_byte_order_mark(lines->text, lines->length);
  char *text = arena_printf(arena, "%.*s", (int)(lines->text + lines->length - start), start);
  text += count_blanks(text);
  return *text && *text != '#' ? text : NULL;
}

job_list read_job_file(struct arena *arena, FILE *file, struct shell *shell,
                       struct mistakes *mistakes) {
  job_list jobs = {0};
  struct lines lines = {.arena = arena, .file = file};
  const char *refusal = NULL;
  enum line_state state = LINE_READ;
  while (!refusal && !has_enough(mistakes) &&
         (state = read_line(&lines, MOST_JOB_LINE_BYTES)) != LINE_NONE) {
    refusal = refuse_line(arena, &lines, state);
    char *text = refusal ? NULL : text_of(arena, &lines);
    struct job job = {.number = jobs.count + 1, .line = lines.number};
    const char *problem = text ? read_job(arena, text, &job) : NULL;
    if (text && !problem)
      problem = vet_command(shell, &job);
    tell_mistake(mistakes, lines.number, problem);
    if (text && !problem)
      *APPEND(arena, jobs) = job;
    if (jobs.count > MOST_JOBS)
      refusal = arena_printf(arena, "a job file may have %d jobs", MOST_JOBS);
  }
  if (ferror(file))
    refusal = arena_printf(arena, "cannot read it: %s", strerror(errno));
  tell_mistake(mistakes, lines.number + !lines.number, refusal);
  return refusal ? (job_list){0} : jobs;
}
