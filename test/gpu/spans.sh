# shellcheck shell=bash
# Reads memory.spans from report.json.

# spans FIELD: a line for each allocation, with its bytes; that field of the moments at which it was
# allocated, first used, began and ended its rest, was last used, released early and freed, or 0 for
# none; whether its uses are known, doubted or unknown; and which of them are presumed.
spans() {
  jq -r --arg field "$1" '.memory.spans.list[] | [.bytes,
    ((.allocated, .first_use, .rest.from, .rest.to, .last_use, .released_early, .freed) | .[$field] // 0),
    if .uses_are_known then "known" elif .doubt then "doubted" else "unknown" end,
    (select(.first_use_is_presumed) | "first?"), (select(.last_use_is_presumed) | "last?")] | join(" ")' report.json
}

# span_totals FIELD...: those members of memory.spans.
span_totals() { jq -r '[.memory.spans[$ARGS.positional[]] | tostring] | join(" ")' report.json --args "$@"; }
