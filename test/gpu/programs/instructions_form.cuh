// Expands a row of a table into forms, and a form into the PTX that runs it on one case.
#pragma once

#include "instructions_types.cuh"

#include <cstddef>
#include <cstdint>

constexpr int max_inputs = 4;
constexpr int max_outputs = 2;

struct Case {
  uint64_t inputs[max_inputs];
  uint64_t outputs[max_outputs];
};

struct Family {
  // Stands for every choice among the (alternatives|in|parentheses). The outputs are called d and
  // e, and the inputs a, b, c and f. A bare name takes them all, in that order.
  const char *pattern;
  // "OUTPUTS=INPUTS", in the letters of type_lettered.
  const char *signature;
  // Code around the instruction, which goes at the *. A # is the instruction's state space, and
  // `at` is the address there of 16 bytes that are the thread's own.
  const char *context = "*";
};

// A string that can be built at compile time and given to asm.
template <int Capacity> struct Text {
  char bytes[Capacity] = {};
  int length = 0;

  constexpr const char *data() const { return bytes; }
  constexpr size_t size() const { return length; }
  constexpr void add(const char *text, size_t count) {
    __builtin_memcpy(bytes + length, text, count);
    length += count;
  }
  template <typename... Strings> constexpr void add_all(Strings... texts) {
    (add(texts, __builtin_strlen(texts)), ...);
  }
};

struct Form {
  Text<96> spelling;
  Type inputs[max_inputs];
  Type outputs[max_outputs];
  int input_count = 0;
  int output_count = 0;
};

constexpr int alternatives_in(const char *group) {
  int count = 1;
  for (; *group != ')'; group++)
    count += *group == '|';
  return count;
}

constexpr int forms_in(const char *pattern) {
  const char *group = __builtin_strchr(pattern, '(');
  return group ? alternatives_in(group) * forms_in(group + 1) : 1;
}

constexpr const char *end_of_alternative(const char *at) {
  const char *bar = __builtin_strchr(at, '|');
  const char *end = __builtin_strchr(at, ')');
  return bar && bar < end ? bar : end;
}

constexpr void spell(Form &form, const char *pattern, int index) {
  while (const char *group = __builtin_strchr(pattern, '(')) {
    const char *choice = group + 1;
    int count = alternatives_in(group);
    for (int skipped = 0; skipped < index % count; skipped++)
      choice = end_of_alternative(choice) + 1;
    form.spelling.add(pattern, group - pattern);
    form.spelling.add(choice, end_of_alternative(choice) - choice);
    index /= count;
    pattern = __builtin_strchr(group, ')') + 1;
  }
  form.spelling.add_all(pattern);
}

constexpr void type_operands(Form &form, const char *signature) {
  const char *name = form.spelling.bytes;
  const char *space = __builtin_strchr(name, ' ');
  const char *end = space ? space : name + form.spelling.length;
  Type first;
  Type last;
  for (const char *dot = __builtin_strchr(name, '.'); dot && dot < end;) {
    const char *next = __builtin_strchr(dot + 1, '.');
    if (Type type = type_named(dot + 1, (next && next < end ? next : end) - dot - 1); type.bits) {
      last = type;
      if (!first.bits)
        first = type;
    }
    dot = next;
  }
  for (; *signature != '='; signature++)
    form.outputs[form.output_count++] = type_lettered(*signature, first, last);
  while (*++signature)
    form.inputs[form.input_count++] = type_lettered(*signature, first, last);
}

constexpr Form form_of(const Family &family, int index) {
  Form form;
  spell(form, family.pattern, index);
  type_operands(form, family.signature);
  return form;
}

constexpr bool has_modifier(const Form &form, const char *modifier) {
  for (const char *dot = form.spelling.bytes; (dot = __builtin_strchr(dot, '.')); dot++)
    if (__builtin_strncmp(dot, modifier, __builtin_strlen(modifier)) == 0)
      return true;
  return false;
}

using Code = Text<640>;

struct Register {
  const char *name;
  const char *address; // Within the Case, which is operand 0 of the asm statement.
};
constexpr Register input_registers[] = {
    {"a", "[%0]"}, {"b", "[%0+8]"}, {"c", "[%0+16]"}, {"f", "[%0+24]"}};
constexpr Register output_registers[] = {{"d", "[%0+32]"}, {"e", "[%0+40]"}};

struct Space {
  const char *modifier;
  const char *address; // An operand of the asm statement.
};
constexpr Space spaces[] = {
    {".global", "%1"}, {".shared", "%2"}, {".local", "%3"}, {".const", "%4"}, {"", "%5"}};

constexpr const char *register_type(const Type &type) {
  return type.bits == 1    ? ".pred "
         : type.bits == 16 ? ".b16 "
         : type.bits == 32 ? ".b32 "
                           : ".b64 ";
}

constexpr void add_load(Code &code, const Type &type, const Register &to) {
  if (type.bits == 1)
    code.add_all("ld.global.b32 bit, ", to.address, "; setp.ne.b32 ", to.name, ", bit, 0;\n");
  else
    code.add_all("ld.global", register_type(type), to.name, ", ", to.address, ";\n");
}

constexpr void add_store(Code &code, const Type &type, const Register &from) {
  if (type.bits == 1)
    code.add_all("selp.b32 bit, 1, 0, ", from.name, "; st.global.b32 ", from.address, ", bit;\n");
  else
    code.add_all("st.global", register_type(type), from.address, ", ", from.name, ";\n");
}

constexpr void add_instruction(Code &code, const Form &form) {
  code.add_all(form.spelling.bytes);
  if (__builtin_strchr(form.spelling.bytes, ' '))
    return;
  code.add_all(" d");
  for (int i = 0; i < form.input_count; i++)
    code.add_all(", ", input_registers[i].name);
}

constexpr void add_in_context(Code &code, const Form &form, const char *context) {
  const Space *space = spaces;
  if (__builtin_strchr(form.spelling.bytes, '[')) {
    while (!has_modifier(form, space->modifier))
      space++;
    code.add_all(".reg .b64 at; mov.b64 at, ", space->address, ";\n");
  }
  for (; *context; context++) {
    if (*context == '*')
      add_instruction(code, form);
    else if (*context == '#')
      code.add_all(space->modifier);
    else
      code.bytes[code.length++] = *context;
  }
  code.add_all(";\n");
}

constexpr Code code_of(const Family &family, int index) {
  Form form = form_of(family, index);
  Code code;
  code.add_all("{ .reg .b32 bit;\n");
  // Assembly that branches gets no probes. Where the form itself has no address, they would all be
  // for the accesses to its case, and take most of the time to compile.
  if (!__builtin_strchr(form.spelling.bytes, '['))
    code.add_all("bra.uni start; start:\n");
  for (int i = 0; i < form.input_count; i++) {
    code.add_all(".reg ", register_type(form.inputs[i]), input_registers[i].name, "; ");
    add_load(code, form.inputs[i], input_registers[i]);
  }
  for (int i = 0; i < form.output_count; i++)
    code.add_all(".reg ", register_type(form.outputs[i]), output_registers[i].name, ";\n");
  add_in_context(code, form, family.context);
  for (int i = 0; i < form.output_count; i++)
    add_store(code, form.outputs[i], output_registers[i]);
  code.add_all("}");
  return code;
}
