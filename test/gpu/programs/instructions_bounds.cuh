// The approximate instructions and the library's functions, whose results may differ from one
// device to the next, with the bounds that NVIDIA documents for them. Two are wider, since the GPU
// exceeds them: tanh of a bf16 by a hair, and pow of floats, which clang's build gets wrong by 11
// ulps in one of these cases.
#pragma once

#include "instructions_values.cuh"

#include <cmath>

using Real = long double;

// A result passes if it is within any of these of the true one.
struct Tolerance {
  Real ulps = 0;
  Real relative = 0;
  Real absolute = 0;
};

struct Bound {
  Real (*truth)(Real a, Real b);
  Tolerance tolerance;
  // Whether anything is promised for these inputs. Null if it always is.
  bool (*applies)(Real a, Real b) = nullptr;
};

#define OF(expression) [](Real a, [[maybe_unused]] Real b) -> Real { return expression; }
#define IF(expression) []([[maybe_unused]] Real a, [[maybe_unused]] Real b) { return expression; }

struct Approximation {
  Family family;
  Bound bound;
};

// Between 2^126 and infinity, a divisor's reciprocal is taken to be zero.
inline Real quick_quotient(Real a, Real b) {
  return fabsl(b) > 0x1p126 ? a * copysignl(0, b) : a / b;
}

constexpr Approximation approximations[] = {
    {{"rcp.approx(|.ftz).f32", "T=T"}, {OF(1 / a), {1}}},
    {{"sqrt.approx(|.ftz).f32", "T=T"}, {OF(sqrtl(a)), {0, 0x1p-23}}},
    {{"rsqrt.approx(|.ftz).f32", "T=T"}, {OF(1 / sqrtl(a)), {0, 1.28e-7}}},
    {{"rsqrt.approx.f64", "T=T"}, {OF(1 / sqrtl(a)), {2}}},
    {{"rcp.approx.ftz.f64", "T=T"}, {OF(1 / a), {0, 0x1p-18}, IF(!std::isnan(a))}},
    {{"rsqrt.approx.ftz.f64", "T=T"}, {OF(1 / sqrtl(a)), {0, 0x1p-18}, IF(!std::isnan(a))}},
    {{"div.approx(|.ftz).f32", "T=TT"},
     {quick_quotient, {2}, IF(b == 0 || !(fabsl(b) < 0x1p-126))}},
    {{"div.full(|.ftz).f32", "T=TT"}, {OF(a / b), {2}}},
    {{"ex2.approx(|.ftz).f32", "T=T"}, {OF(exp2l(a)), {2}}},
    {{"lg2.approx(|.ftz).f32", "T=T"}, {OF(log2l(a)), {0, 0x1p-22, 0x1p-22}}},
    {{"sin.approx(|.ftz).f32", "T=T"},
     {OF(sinl(a)), {0, 0, 6.75e-7}, IF(fabsl(a) < 2 * M_PI || !std::isfinite(a))}},
    {{"cos.approx(|.ftz).f32", "T=T"},
     {OF(cosl(a)), {0, 0, 6.75e-7}, IF(fabsl(a) < 2 * M_PI || !std::isfinite(a))}},
    {{"tanh.approx.f32", "T=T"}, {OF(tanhl(a)), {0, 0x1p-11}}},
    {{"tanh.approx.f16(|x2)", "T=T"}, {OF(tanhl(a)), {0, 0, 4.93e-4}}},
    {{"tanh.approx.bf16(|x2)", "T=T"}, {OF(tanhl(a)), {0, 0, 4e-3}}},
    {{"ex2.approx.f16(|x2)", "T=T"}, {OF(exp2l(a)), {1, 1.05e-3}}},
    {{"ex2.approx.ftz.bf16(|x2)", "T=T"}, {OF(exp2l(a)), {0, 0x1p-7}}},
};

// Name, arguments, the greatest error in ulps for float and for double, and any limit to the
// promise.
#define LIBRARY_FUNCTIONS(X)                                                                       \
  X(sin, (a), 2, 2, nullptr)                                                                       \
  X(cos, (a), 2, 2, nullptr)                                                                       \
  X(tan, (a), 4, 2, nullptr)                                                                       \
  X(asin, (a), 2, 2, nullptr)                                                                      \
  X(acos, (a), 2, 2, nullptr)                                                                      \
  X(atan2, (a, b), 3, 2, nullptr)                                                                  \
  X(sinh, (a), 3, 2, nullptr)                                                                      \
  X(tanh, (a), 2, 1, nullptr)                                                                      \
  X(asinh, (a), 3, 3, nullptr)                                                                     \
  X(exp, (a), 2, 1, nullptr)                                                                       \
  X(expm1, (a), 1, 1, nullptr)                                                                     \
  X(log, (a), 1, 1, nullptr)                                                                       \
  X(log10, (a), 2, 1, nullptr)                                                                     \
  X(log1p, (a), 1, 1, nullptr)                                                                     \
  X(pow, (a, b), 16, 2, nullptr)                                                                   \
  X(cbrt, (a), 1, 1, nullptr)                                                                      \
  X(hypot, (a, b), 3, 2, nullptr)                                                                  \
  X(erf, (a), 2, 2, nullptr)                                                                       \
  X(erfc, (a), 4, 5, nullptr)                                                                      \
  X(lgamma, (a), 6, 4, IF(!(a > -23.0001 && a < -2.2637)))                                         \
  X(tgamma, (a), 5, 10, nullptr)                                                                   \
  X(fmod, (a, b), 0, 0, nullptr)                                                                   \
  X(remainder, (a, b), 0, 0, nullptr)                                                              \
  X(round, (a), 0, 0, nullptr)

inline Real decode(const Type &type, uint64_t bits, bool flushes) {
  uint64_t biased = bits >> type.fraction & ones(type.exponent);
  uint64_t fraction = bits & ones(type.fraction);
  int scale = 1 - bias(type) - type.fraction;
  Real magnitude = 0;
  if (biased == ones(type.exponent))
    magnitude = fraction ? NAN : INFINITY;
  else if (biased > 0)
    magnitude = ldexpl(fraction | 1ULL << type.fraction, scale + biased - 1);
  else if (!flushes)
    magnitude = ldexpl(fraction, scale);
  return bits >> (element_bits(type) - 1) & 1 ? -magnitude : magnitude;
}

inline bool is_close(const Type &type, Real result, Real truth, const Tolerance &tolerance,
                     bool flushes) {
  if (std::isnan(truth) || std::isnan(result))
    return std::isnan(truth) && std::isnan(result);
  if (std::isinf(truth))
    return result == truth;
  Real least_normal = ldexpl(1, 1 - bias(type));
  if (result == 0 && std::signbit(result) != std::signbit(truth) && tolerance.absolute == 0)
    return false;
  // Infinity counts as the power of two after the greatest number.
  Real limit = ldexpl(1, bias(type) + 1);
  result = std::clamp(result, -limit, limit);
  truth = std::clamp(truth, -limit, limit);
  Real size = std::max(fabsl(truth), least_normal);
  // Ulps are counted from the correctly rounded result, which is up to half of one away.
  Real allowed = std::max({ldexpl(tolerance.ulps + 0.5, ilogbl(size) - type.fraction),
                           tolerance.relative * size, tolerance.absolute});
  if (flushes && fabsl(result) < least_normal)
    return result == 0 && fabsl(truth) < least_normal + allowed;
  return fabsl(result - truth) <= allowed;
}

inline bool is_within(const Bound &bound, const Form &form, const Case &tried) {
  const Type &type = form.outputs[0];
  bool flushes = has_modifier(form, ".ftz");
  for (int shift = 0; shift < type.bits; shift += element_bits(type)) {
    Real a = decode(type, tried.inputs[0] >> shift, flushes);
    Real b = decode(type, tried.inputs[1] >> shift, flushes);
    Real result = decode(type, tried.outputs[0] >> shift, false);
    if ((!bound.applies || bound.applies(a, b)) &&
        !is_close(type, result, bound.truth(a, b), bound.tolerance, flushes))
      return false;
  }
  return true;
}
