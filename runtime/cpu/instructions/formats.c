#include "cpu/instructions/formats.h"

#include <math.h>

struct format format_of(enum type type) {
  switch (type) {
  case F64:
    return (struct format){11, 52, true};
  case F16:
  case F16X2:
    return (struct format){5, 10, true};
  case BF16:
  case BF16X2:
    return (struct format){8, 7, true};
  case TF32:
    return (struct format){8, 10, true};
  case E4M3X2:
    return (struct format){4, 3, false};
  case E5M2X2:
    return (struct format){5, 2, true};
  default:
    return (struct format){8, 23, true};
  }
}

static int bias_of(struct format format) {
  return (1 << (format.exponent_bits - 1)) - 1;
}

uint64_t largest_finite(struct format format) {
  uint64_t all = sign_bit_of(format) - 1;
  return all - (format.has_infinity ? 1ULL << format.fraction_bits : 1);
}

double value_of(uint64_t bits, struct format format) {
  uint64_t magnitude = bits & (sign_bit_of(format) - 1);
  uint64_t hidden = 1ULL << format.fraction_bits;
  int exponent = (int)(magnitude >> format.fraction_bits);
  double value = NAN;
  if (magnitude <= largest_finite(format))
    value = ldexp((double)(exponent ? magnitude % hidden + hidden : magnitude),
                  (exponent ? exponent : 1) - bias_of(format) - format.fraction_bits);
  else if (format.has_infinity && magnitude == largest_finite(format) + 1)
    value = INFINITY;
  return bits & sign_bit_of(format) ? -value : value;
}

// `dropped` is a fraction of the last place, with a half in its top bit.
static bool rounds_up(uint64_t kept, uint64_t dropped, bool is_negative, enum rounding rounding) {
  const uint64_t half = 1ULL << 63;
  switch (rounding) {
  case TO_NEAREST:
    return dropped > half || (dropped == half && kept & 1);
  case TO_NEAREST_AWAY:
    return dropped >= half;
  case TO_ZERO:
    return false;
  default:
    return dropped && is_negative == (rounding == TO_BELOW);
  }
}

uint64_t rounded(long double value, struct format format, enum rounding rounding) {
  if (isnan(value))
    return sign_bit_of(format) - 1;
  bool is_negative = signbit(value);
  uint64_t sign = is_negative ? sign_bit_of(format) : 0;
  uint64_t largest = largest_finite(format);
  if (isinf(value) || value == 0)
    return sign | (value == 0 ? 0 : largest + 1);

  int exponent = 0;
  uint64_t digits = (uint64_t)(frexpl(fabsl(value), &exponent) * 0x1p64L);
  int biased = exponent - 1 + bias_of(format);
  int shift = 63 - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
  uint64_t kept = shift < 64 ? digits >> shift : 0;
  uint64_t dropped = shift <= 64 ? digits << (64 - shift) : 1;
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  uint64_t bits = ((uint64_t)(biased < 1 ? 0 : biased - 1) << format.fraction_bits) + kept +
                  rounds_up(kept, dropped, is_negative, rounding);
  if (bits > largest)
    bits = largest + rounds_up(1, UINT64_MAX, is_negative, rounding);
  return sign | bits;
}

uint64_t rounded_or_flushed(long double value, struct format format, enum rounding rounding) {
  uint64_t doubled = rounded(2 * value, format, rounding);
  bool is_tiny = (doubled & (sign_bit_of(format) - 1)) >> format.fraction_bits < 2;
  return is_tiny ? doubled & sign_bit_of(format) : rounded(value, format, rounding);
}

uint64_t converted_nan(uint64_t bits, struct format from, struct format to) {
  uint64_t fraction = (bits << (64 - from.fraction_bits) | 1ULL << 63) >> (64 - to.fraction_bits);
  return (bits & sign_bit_of(from) ? sign_bit_of(to) : 0) | (largest_finite(to) + 1) | fraction;
}

uint64_t flushed(uint64_t bits, struct format format) {
  return (bits & (sign_bit_of(format) - 1)) >> format.fraction_bits ? bits
                                                                    : bits & sign_bit_of(format);
}

double narrow_fma(double a, double b, double c) {
  double product = a * b;
  union {
    double value;
    uint64_t bits;
  } sum = {product + c};
  double share = sum.value - product;
  double error = (product - (sum.value - share)) + (c - share);
  if (isfinite(sum.value) && error != 0 && !(sum.bits & 1))
    sum.value = nextafter(sum.value, error > 0 ? INFINITY : -INFINITY);
  return sum.value;
}
