// Writes a function out again: with probes, and with the addresses of the twin's variables.
#include "touches/rewriter.h"

#include "abi/abi.h"
#include <inttypes.h>
#include <string.h>

// Empty unless it is a call.
static struct phrase callee_of(const struct statement *instruction) {
  if (!opcode_is(instruction->opcode, "call"))
    return (struct phrase){0};
  return item_at(instruction->operands, phrase_begins(instruction->operands, "("));
}

static bool is_followed(struct phrase callee) {
  return phrase_begins(callee, WT_PROBE_PREFIX) || phrase_begins(callee, WT_CALLEE_PREFIX) ||
         phrase_is(callee, "malloc") || phrase_is(callee, "free") ||
         phrase_is(callee, "__assertfail");
}

static void write_probe(struct rewriter *rewriter, const struct statement *instruction) {
  struct effect effect = effect_of(instruction);
  struct phrase callee = callee_of(instruction);
  if (length_of(callee) && !is_followed(callee))
    effect.kind = EFFECT_UNKNOWN;
  // Neither a variable nor the slot is an allocation.
  if (!length_of(rewriter->place.slot) || !effect.kind || item_named(rewriter, effect.base) ||
      phrase_begins((struct phrase){instruction->whole.end, rewriter->limit}, WT_OWN_ACCESS_END))
    return;
  if (effect.kind != EFFECT_UNKNOWN)
    rewriter->is_called[effect.kind] |= rewriter->place.may_call;
  probe_write(rewriter->out, rewriter->place, instruction->guard, effect);
}

// Reaches what the operands name, and puts the addresses of variables in registers of a new block.
// Returns whether it has begun that.
static bool write_addresses(struct rewriter *rewriter, const struct statement *instruction) {
  struct phrase callee = callee_of(instruction);
  if (length_of(callee) && !item_named(rewriter, callee))
    rewriter->problem = POINTS_TO_CODE;
  struct phrase rest = instruction->operands;
  unsigned count = 0;
  for (struct phrase name; length_of(name = scan_name(&rest));) {
    const struct unit_item *item = item_named(rewriter, name);
    if (item && item->kind == ITEM_FUNCTION && name.start != callee.start)
      rewriter->problem = POINTS_TO_CODE; // It would have another address here.
    uint64_t address = item ? reach(rewriter, item)->address : 0;
    if (!address)
      continue;
    fprintf(rewriter->out, "%s.reg .b64 __wt_variable%u;\nmov.u64 __wt_variable%u, %#" PRIx64 ";\n",
            count ? "" : "{\n", count, count, address);
    count++;
  }
  return count;
}

// The twin's constants are reached by their global addresses, and must still be seen as constants.
static void write_tests_for_constants(const struct rewriter *rewriter, struct phrase operands) {
  const struct unit *unit = rewriter->job->unit;
  struct phrase result = item_at(operands, 0);
  struct phrase pointer = item_at(operands, 1);
  for (const struct unit_item *item = unit->items; item < unit->items + unit->count; item++) {
    size_t size = 0;
    uint64_t address = item->is_constant ? address_of(rewriter->job, item, &size) : 0;
    if (address)
      fprintf(rewriter->out,
              "{\n.reg .b64 __wt_offset;\nsub.u64 __wt_offset, %.*s, %#" PRIx64 ";\n"
              "setp.lt.or.u64 %.*s, __wt_offset, %zu, %.*s;\n}\n",
              PHRASE(pointer), address, PHRASE(result), size, PHRASE(result));
  }
}

static void write_instruction(struct rewriter *rewriter, const struct statement *instruction) {
  FILE *out = rewriter->out;
  if (!rewriter->call_depth)
    write_probe(rewriter, instruction);
  bool has_block = write_addresses(rewriter, instruction);
  bool tests_for_constant = phrase_is(instruction->opcode, "isspacep.const");
  struct phrase start = {instruction->whole.start, instruction->opcode.end};
  if (tests_for_constant)
    fprintf(out, "%.*s", PHRASE(start));
  else
    write_with_space(rewriter, start);
  struct phrase rest = instruction->operands;
  const char *written = instruction->opcode.end;
  unsigned count = 0;
  for (struct phrase name; has_block && length_of(name = scan_name(&rest));) {
    const struct unit_item *item = item_named(rewriter, name);
    if (item && fate_of(rewriter, item)->address) {
      fprintf(out, "%.*s__wt_variable%u", (int)(name.start - written), written, count++);
      written = name.end;
    }
  }
  fprintf(out, "%.*s;\n%s", (int)(instruction->whole.end - written), written,
          has_block ? "}\n" : "");
  if (tests_for_constant && !has_block && !length_of(instruction->guard))
    write_tests_for_constants(rewriter, instruction->operands);
}

static void note_declaration(struct rewriter *rewriter, const struct statement *directive) {
  if (phrase_is(directive->opcode, ".param") && rewriter->depth > 1 && !rewriter->call_depth) {
    rewriter->call_depth = rewriter->depth;
    rewriter->call_start = directive->whole.start;
  }
  struct phrase rest = directive->operands;
  for (struct phrase name; length_of(name = scan_name(&rest));) {
    const struct unit_item *item = item_named(rewriter, name);
    if (item) {
      fate_of(rewriter, item)->hidden_at = rewriter->depth;
      rewriter->hidden_count++;
    }
  }
}

// Nothing may branch or call between a call and its parameters, so those probes come afterwards.
static void end_block(struct rewriter *rewriter, const char *end) {
  for (size_t i = 0; rewriter->hidden_count && i < rewriter->job->unit->count; i++) {
    if (rewriter->fates[i].hidden_at == rewriter->depth) {
      rewriter->fates[i].hidden_at = 0;
      rewriter->hidden_count--;
    }
  }
  if (rewriter->call_depth && rewriter->call_depth == rewriter->depth) {
    rewriter->call_depth = 0;
    struct phrase rest = {rewriter->call_start, end};
    for (struct statement statement; scan_statement(&rest, &statement);)
      if (statement.kind == INSTRUCTION)
        write_probe(rewriter, &statement);
  }
  rewriter->depth--;
}

static void write_body(struct rewriter *rewriter, struct phrase rest) {
  rewriter->depth = 1;
  rewriter->limit = rest.end;
  fputs("\n{\n", rewriter->out);
  for (struct statement statement; scan_statement(&rest, &statement);) {
    if (statement.kind == INSTRUCTION) {
      write_instruction(rewriter, &statement);
      continue;
    }
    fprintf(rewriter->out, "%.*s%s\n", PHRASE(statement.whole),
            statement.kind == DIRECTIVE ? ";" : "");
    if (statement.kind == DIRECTIVE)
      note_declaration(rewriter, &statement);
    else if (statement.kind == OPENING)
      rewriter->depth++;
    else if (statement.kind == CLOSING)
      end_block(rewriter, statement.whole.start);
  }
  end_block(rewriter, rest.end);
  fputs("}\n", rewriter->out);
}

// A twin takes its slot last, and a cloned callee last but one. No other function has it.
static struct phrase slot_of(const struct unit_item *function) {
  struct phrase rest = {function->name.end, function->head.end};
  struct phrase last = {0};
  struct phrase before_last = {0};
  for (struct phrase name; length_of(name = scan_name(&rest)); last = name)
    before_last = last;
  if (phrase_begins(function->name, WT_TWIN_PREFIX))
    return last;
  return phrase_begins(function->name, WT_CALLEE_PREFIX) ? before_last : (struct phrase){0};
}

static void write_twin_head(const struct rewriter *rewriter, struct phrase head) {
  const char *cap = memmem(head.start, length_of(head), ".maxnreg", strlen(".maxnreg"));
  struct phrase after = {cap ? cap : head.end, head.end};
  scan_word(&after);
  scan_word(&after);
  head.end = cap ? cap : head.end;
  fprintf(rewriter->out, "%.*s%.*s\n.maxnreg %u", PHRASE(head), PHRASE(after),
          rewriter->job->registers);
}

void write_function(struct rewriter *rewriter, const struct unit_item *function) {
  bool is_twin = function == rewriter->job->twin;
  if (!function->body.start) {
    if (!is_followed(function->name) && !phrase_is(function->name, "vprintf"))
      rewriter->problem = CALLS_OUTSIDE;
    fprintf(rewriter->out, "%.*s;\n", PHRASE(function->head));
    return;
  }
  // The pass has inlined its own probes wherever a call would do harm.
  rewriter->place = (struct probe_place){slot_of(function), rewriter->job->log_offset,
                                         is_twin && phrase_has(function->body, WT_PROBE_PREFIX)};
  if (is_twin)
    write_twin_head(rewriter, function->head);
  else
    fprintf(rewriter->out, "%.*s", PHRASE(function->head));
  write_body(rewriter, function->body);
}
