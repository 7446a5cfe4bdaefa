// Findings, their estimates, and warnings as JSON.
#ifndef WARPTALLY_OUTPUT_FINDING_JSON_H
#define WARPTALLY_OUTPUT_FINDING_JSON_H

#include "analysis/report.h"
#include "output/json_writer.h"

void put_finding(struct json *json, const struct finding *finding);
// The members `kernels` and `findings` of `advise`.
void put_advice(struct json *json, const struct report *report);
// As the member `accepted`, which is null for a null comment.
void put_acceptance(struct json *json, const struct acceptance *acceptance);
// As the member `warnings`.
void put_warning_list(struct json *json, warning_list warnings);

#endif
