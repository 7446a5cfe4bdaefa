// Floating-point formats of any size, in software.
#ifndef WARPTALLY_CPU_INSTRUCTIONS_FORMATS_H
#define WARPTALLY_CPU_INSTRUCTIONS_FORMATS_H

#include "cpu/ptx/types.h"

enum rounding { TO_NEAREST, TO_ZERO, TO_BELOW, TO_ABOVE, TO_NEAREST_AWAY };
#define ROUNDING_NAMES "rn rz rm rp"

// A GPU's f32 arithmetic has only one NaN.
#define NAN_32 0x7fffffffU

// A packed type has the format of its elements.
struct format {
  uint8_t exponent_bits;
  uint8_t fraction_bits;
  bool has_infinity;
};

struct format format_of(enum type type);

static inline uint32_t format_bits(struct format format) {
  return 1U + format.exponent_bits + format.fraction_bits;
}

static inline uint64_t sign_bit_of(struct format format) {
  return 1ULL << (format_bits(format) - 1);
}

// Exact. Bits above the format's are ignored.
double value_of(uint64_t bits, struct format format);
// A long double holds every 64-bit integer exactly. A NaN becomes the one that GPUs make.
uint64_t rounded(long double value, struct format format, enum rounding rounding);
// The same, but a result that would be subnormal if it kept its full precision becomes a zero.
uint64_t rounded_or_flushed(long double value, struct format format, enum rounding rounding);
// A quiet NaN with the sign of this one, and as much of its payload as fits.
uint64_t converted_nan(uint64_t bits, struct format from, struct format to);
uint64_t largest_finite(struct format format);
// A subnormal number becomes a zero of its sign.
uint64_t flushed(uint64_t bits, struct format format);

// a * b + c for values of at most 26 bits. If that is inexact its last bit is set, so that rounding
// it to a narrow format gives what rounding the exact value would.
double narrow_fma(double a, double b, double c);

#endif
