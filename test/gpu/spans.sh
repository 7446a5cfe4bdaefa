# shellcheck shell=bash
# Reads memory.spans from report.json, for GPU nodes that have no jq.

# spans FIELD: a line for each allocation, with its bytes; that field of the moments at which it was
# allocated, first used, began and ended its rest, was last used, released early and freed, or 0 for
# none; whether its uses are known, doubted or unknown; and which of them are presumed.
spans() {
  sed -n '/^    "spans"/,/^    }/p' report.json | awk -v field="$1" '
    function number_after(pattern) {
      return match($0, pattern ": [0-9]+") ? last_word(substr($0, RSTART, RLENGTH)) : 0
    }
    function last_word(text) { sub(/.* /, "", text); return text }
    function moment(key) { return number_after("\"" key "\": [{]([^{}]*, )?\"" field "\"") }
    /"allocator"/ {
      sight = /"uses_are_known": true/ ? "known" : /"doubt": null/ ? "unknown" : "doubted"
      print number_after("\"bytes\""), moment("allocated"), moment("first_use"), moment("rest\": [{]\"from"),
        moment("to"), moment("last_use"), moment("released_early"), moment("freed"),
        sight (/"first_use_is_presumed": true/ ? " first?" : "") (/"last_use_is_presumed": true/ ? " last?" : "")
    }'
}

# span_totals FIELD...: those members of memory.spans.
span_totals() {
  local field
  for field; do sed -nE "/^    \"spans\"/,/^    }/s/^      \"$field\": ([^,]*),?\$/\\1/p" report.json; done | xargs
}
