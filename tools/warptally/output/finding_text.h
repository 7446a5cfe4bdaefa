// A finding as a compiler would word it.
#ifndef WARPTALLY_OUTPUT_FINDING_TEXT_H
#define WARPTALLY_OUTPUT_FINDING_TEXT_H

#include "output/page.h"

// Its place, message, source, evidence and advice.
void write_finding(const struct page *page, const struct finding *finding);
// One more line under it, unless `note` is null.
void write_note(const struct page *page, const struct finding *finding, enum style style,
                const char *note);
// One line, if it has an estimate of its own.
void write_brief_estimate(const struct page *page, const struct finding *finding);

// What its counts rest on, to follow the kernel's name. It may be empty.
const char *describe_origin(const struct page *page, const struct finding *finding);
// These are null if it has none.
const char *describe_lost_line(const struct finding *finding);
const char *describe_acceptance(const struct page *page, const struct finding *finding);
const char *describe_evidence(const struct page *page, const struct finding *finding);
const char *describe_advice(const struct page *page, const struct finding *finding);
const char *describe_caveat(const struct page *page, const struct finding *finding);
// As "estimated at 1.8x (1.5x to 2.1x), saving 2 ms (14% of all kernels' time)".
const char *describe_estimate(const struct page *page, const struct finding *finding);

#endif
