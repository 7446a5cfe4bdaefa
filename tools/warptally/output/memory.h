// Allocations' lifetimes, in each output.
#ifndef WARPTALLY_OUTPUT_MEMORY_H
#define WARPTALLY_OUTPUT_MEMORY_H

#include "memory/memory.h"
#include "output/output.h"

struct json;
struct page;

// The line that the summary has of them, if the peak could be lower or was lowered.
void write_memory_summary(const struct page *page);
// `report --memory`, for a report that has lifetimes.
void write_memory_view(struct arena *arena, const struct report *report, FILE *out,
                       struct text_options options);

// Members of the report's "memory", and of a finding.
void put_lifetimes(struct json *json, const struct report *report);
void put_lifetime_facts(struct json *json, const struct lifetime_facts *facts);

#endif
