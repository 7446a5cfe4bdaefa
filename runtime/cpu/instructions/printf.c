#include "cpu/instructions/printf.h"

#include "cpu/execute/access.h"

// As much as a GPU's buffer holds by default.
enum { LONGEST = 1 << 20 };

struct span device_string(struct warp *warp, uint32_t lane, uint64_t address) {
  uint64_t room = 0;
  const char *text = readable(warp, lane, address, &room);
  return text ? (struct span){text, strnlen(text, room < LONGEST ? room : LONGEST)} : span_of("");
}

// It needs no terminator if it is cut at a precision, which is negative for none.
static struct span checked_string(struct printing *printing, uint64_t address, int precision) {
  struct span string = device_string(printing->warp, printing->lane, address);
  if (precision >= 0 && (size_t)precision <= string.length)
    return (struct span){string.text, (size_t)precision};
  uint64_t room = 0;
  printing->has_strayed |=
      !readable(printing->warp, printing->lane, address + string.length, &room);
  return string;
}

static uint64_t take_argument(struct printing *printing, uint32_t bytes) {
  uint64_t address = align_up(printing->next_argument, bytes);
  printing->next_argument = address + bytes;
  printing->arguments++;
  uint64_t room = 0;
  uint64_t value = 0;
  const char *memory = readable(printing->warp, printing->lane, address, &room);
  if (memory && room >= bytes)
    memcpy(&value, memory, bytes);
  else
    printing->has_strayed = true;
  return value;
}

// What is left of a format.
struct cursor {
  const char *at;
  const char *end;
};

static char take_one_of(struct cursor *cursor, const char *characters) {
  if (cursor->at == cursor->end || !*cursor->at || !strchr(characters, *cursor->at))
    return '\0';
  return *cursor->at++;
}

static int take_number(struct printing *printing, struct cursor *cursor) {
  int number = 0;
  if (take_one_of(cursor, "*"))
    number = (int32_t)take_argument(printing, 4);
  else
    for (char digit = 0; (digit = take_one_of(cursor, "0123456789"));)
      number = number < LONGEST ? 10 * number + digit - '0' : number;
  number = number < -LONGEST ? -LONGEST : number;
  return number > LONGEST ? LONGEST : number;
}

struct conversion {
  char flags[8];
  int width;
  int precision;
  bool is_long;
  int shortness; // The number of h's.
  char kind;
};

static struct conversion take_conversion(struct printing *printing, struct cursor *cursor) {
  struct conversion conversion = {0};
  for (char flag = 0; (flag = take_one_of(cursor, "-+ #0"));)
    if (!strchr(conversion.flags, flag))
      conversion.flags[strlen(conversion.flags)] = flag;
  conversion.width = take_number(printing, cursor);
  conversion.precision = take_one_of(cursor, ".") ? take_number(printing, cursor) : -1;
  for (char size = 0; (size = take_one_of(cursor, "hlzjt"));) {
    conversion.shortness += size == 'h';
    conversion.is_long |= size != 'h';
  }
  conversion.kind = take_one_of(cursor, "diouxXcspeEfFgGaA%");
  return conversion;
}

// The C library does the work, on a format that is rebuilt to fit the value exactly.
static void print_value(struct printing *printing, struct conversion conversion) {
  FILE *stream = printing->stream;
  bool is_whole = strchr("diouxX", conversion.kind);
  bool is_word = conversion.kind == 'c' || (is_whole && !conversion.is_long);
  uint64_t bits = take_argument(printing, is_word ? 4 : 8);
  const char *size = is_whole && conversion.is_long ? "ll" : "";
  if (is_whole && is_word && conversion.shortness)
    size = conversion.shortness == 1 ? "h" : "hh";
  char format[32];
  snprintf(format, sizeof format, "%%%s*.*%s%c", conversion.flags, size, conversion.kind);
  int width = conversion.width;
  int precision = conversion.precision;
  if (conversion.kind == 's') {
    struct span string = bits ? checked_string(printing, bits, precision) : span_of("(null)");
    fprintf(stream, format, width, (int)string.length, string.text);
  } else if (conversion.kind == 'p') {
    fprintf(stream, format, width, precision, memory_pointer(bits));
  } else if (is_word) {
    fprintf(stream, format, width, precision, (int)bits);
  } else if (is_whole) {
    fprintf(stream, format, width, precision, (long long)bits);
  } else {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    fprintf(stream, format, width, precision, value);
  }
}

int print_formatted(struct printing *printing, uint64_t format) {
  if (!format)
    return -1;
  struct span text = checked_string(printing, format, -1);
  struct cursor cursor = {text.text, text.text + text.length};
  while (cursor.at < cursor.end) {
    const char *start = cursor.at++;
    struct conversion conversion = {0};
    if (*start == '%')
      conversion = take_conversion(printing, &cursor);
    if (conversion.kind == '%')
      fputc('%', printing->stream);
    else if (conversion.kind)
      print_value(printing, conversion);
    else
      fwrite(start, 1, (size_t)(cursor.at - start), printing->stream);
  }
  return printing->arguments;
}
