#include "graphs/lines.h"

#include "graphs/outline.h"
#include "support/compare.h"
#include <search.h>
#include <stdlib.h>

struct line {
  CUgraphNode node; // First, as the key.
  struct site *site;
};

static void *lines;

static struct line *find(CUgraphNode node) {
  struct line **found =
      (struct line **)tfind(&(struct line){node, NULL}, &lines, compare_first_pointers);
  return found ? *found : NULL;
}

// A null site removes the node's line.
static void set(CUgraphNode node, struct site *site) {
  struct line *line = find(node);
  if (line && site) {
    line->site = site;
  } else if (line) {
    tdelete(line, &lines, compare_first_pointers);
    free(line);
  } else if (site) {
    line = malloc(sizeof *line);
    if (line)
      *line = (struct line){node, site};
    if (line && !tsearch(line, &lines, compare_first_pointers))
      free(line);
  }
}

void lines_note_node(CUgraphNode node, struct kernel *kernel, struct site *site) {
  if (kernel)
    kernel->is_in_graph = true;
  set(node, site);
}

void lines_note_capture(CUstream stream, struct kernel *kernel, struct site *site) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUgraphNode *last = NULL;
  size_t count = 0;
  if (kernel)
    kernel->is_in_graph = true;
  if (!driver.cuStreamGetCaptureInfo(stream, &status, NULL, NULL, &last, NULL, &count) &&
      status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 1)
    set(last[0], site);
}

void lines_copy(CUgraph copy, CUgraph original) {
  struct outline to;
  struct outline from;
  outline_read(&to, copy);
  outline_read(&from, original);
  for (size_t i = 0; to.count == from.count && i < to.count; i++)
    set(to.nodes[i].handle, lines_find(from.nodes[i].handle));
  outline_release(&to);
  outline_release(&from);
}

void lines_forget(CUgraph graph) {
  struct outline outline;
  outline_read(&outline, graph);
  for (size_t i = 0; i < outline.count; i++)
    set(outline.nodes[i].handle, NULL);
  outline_release(&outline);
}

struct site *lines_find(CUgraphNode node) {
  const struct line *line = find(node);
  return line ? line->site : NULL;
}
