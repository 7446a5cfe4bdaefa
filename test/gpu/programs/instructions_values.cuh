// The inputs that a form is tried with: edge values crossed with each other, then random ones.
#pragma once

#include "instructions_form.cuh"

#include <algorithm>
#include <vector>

constexpr int cases_per_form = 2048;
constexpr int block_threads = 128;

using Edges = std::vector<uint64_t>;

// A generator of our own, so that the inputs are the same under any C++ library.
struct Random {
  uint64_t state = 1;

  uint64_t next() {
    state = state * 6364136223846793005 + 1442695040888963407;
    uint64_t mixed = (state ^ state >> 32) * 0x9e3779b97f4a7c15;
    return mixed ^ mixed >> 29;
  }
  int below(int limit) { return next() % limit; }
};

constexpr uint64_t ones(int count) {
  return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}
constexpr int element_bits(const Type &type) {
  return type.bits / type.elements;
}
constexpr int bias(const Type &type) {
  return ones(type.exponent - 1);
}

// Rounds towards zero to a subnormal, and is infinite or NaN if the power is too great.
inline uint64_t make_float(const Type &type, int power, uint64_t fraction) {
  int biased = std::min<int>(power + bias(type), ones(type.exponent));
  if (biased > 0)
    return static_cast<uint64_t>(biased) << type.fraction | fraction;
  return (1ULL << type.fraction | fraction) >> std::min(1 - biased, 63);
}

// The first edges are the ones that matter most: the more operands, the fewer are crossed.
inline Edges float_edges(const Type &type) {
  uint64_t half = 1ULL << (type.fraction - 1);
  uint64_t one = make_float(type, 0, 0);
  uint64_t infinity = ones(type.exponent) << type.fraction;
  Edges magnitudes = {0,
                      one,
                      infinity,
                      infinity | half | 1,
                      1,
                      infinity - 1,
                      2 * half,
                      2 * half - 1,
                      one + 1,
                      one - 1,
                      one + half,
                      infinity | 2,
                      make_float(type, -1, 0),
                      make_float(type, 1, half / 2),
                      make_float(type, 1, half),
                      make_float(type, -type.fraction - 1, 0)};
  // Around the ties at the ends of the range of each integer type and each narrower float.
  for (int power : {-150, -149, -134, -127, -25, -24, -17, -15, -10, -7,  -1,
                    6,    7,    8,    14,   15,  30,  31,  62,  63,  126, 127})
    for (int kept : {-1, 1, 2, 3, 7, 10, 23})
      if (kept < type.fraction)
        for (int step : {-1, 0, 1})
          magnitudes.push_back(
              make_float(type, power, ones(kept + 1) << (type.fraction - kept - 1)) + step);
  Edges edges;
  for (uint64_t magnitude : magnitudes)
    edges.insert(edges.end(), {magnitude, magnitude ^ 1ULL << (element_bits(type) - 1)});
  return edges;
}

inline Edges integer_edges(int bits) {
  Edges edges = {0, 1,     ones(bits), ones(bits - 1),    ~ones(bits - 1),
                 2, ~1ULL, 3,          ones(bits - 1) + 2};
  for (int power : {7, 8, 15, 16, 23, 24, 31, 32, 53})
    edges.insert(edges.end(), {ones(power), ones(power) + 1, ~ones(power)});
  for (int power = 2; power < bits; power++)
    edges.insert(edges.end(), {ones(power), ones(power) + 2, ~ones(power) - 1});
  return edges;
}

inline Edges edges_of(const Type &type) {
  if (type.values == Values::floats)
    return float_edges(type);
  if (type.values == Values::counts)
    return {0, 1, 31, 32, 33, 8, 255, 256, 64, ~0U, 63, 65, 15, 16, 17, 257, 65536, 1U << 31};
  return integer_edges(element_bits(type));
}

// Often ends in a run of equal bits, so that rounding meets ties and near ties.
inline uint64_t random_bits(Random &random, int count) {
  uint64_t bits = random.next() & ones(count);
  if (random.below(2))
    return bits;
  bits &= ~ones(random.below(count));
  return (bits + random.below(3) - 1) & ones(count);
}

inline uint64_t random_float(Random &random, const Type &type) {
  const int spreads[] = {2, 8, type.fraction + 3, bias(type) + type.fraction};
  int spread = spreads[random.below(4)];
  int power = std::min(random.below(2 * spread) - spread, bias(type));
  uint64_t sign = random.next() << (element_bits(type) - 1);
  return sign | make_float(type, power, random_bits(random, type.fraction));
}

inline uint64_t random_element(Random &random, const Type &type, const Edges &edges) {
  if (random.below(6) == 0)
    return edges[random.below(std::min<int>(edges.size(), 32))];
  if (type.values == Values::floats)
    return random_float(random, type);
  if (type.values == Values::counts)
    return random.below(72);
  int width = element_bits(type);
  uint64_t bits = random_bits(random, random.below(2) ? width : 1 + random.below(width));
  return random.below(2) ? bits : ~bits;
}

// `edge` is the index of the edge to begin with, or negative for none.
inline uint64_t make_operand(Random &random, const Type &type, const Edges &edges, int edge,
                             int block) {
  if (type.values == Values::agreeing)
    return edges[block + random.below(1 + block % 3 * 2)] & ones(type.bits);
  if (type.values == Values::segments && block < 12)
    return (32 - (1 << block / 2)) << 8 | block % 2 * 31;
  uint64_t operand = 0;
  for (int i = 0; i < type.elements; i++) {
    bool is_edge = i == 0 && edge >= 0 && static_cast<size_t>(edge) < edges.size();
    uint64_t element = is_edge ? edges[edge] : random_element(random, type, edges);
    operand |= (element & ones(element_bits(type))) << i * element_bits(type);
  }
  return operand;
}

inline std::vector<Case> make_cases(const Form &form) {
  constexpr int crossed_edges[max_inputs + 1] = {0, cases_per_form / 2, 32, 10, 5};
  std::vector<Case> cases(cases_per_form);
  Random random;
  int crossed = crossed_edges[form.input_count];
  int crossings = 1;
  for (int i = 0; i < form.input_count; i++)
    crossings *= crossed;
  for (int i = 0, stride = 1; i < form.input_count; i++, stride *= crossed) {
    Edges edges = edges_of(form.inputs[i]);
    for (int at = 0; at < cases_per_form; at++)
      cases[at].inputs[i] =
          make_operand(random, form.inputs[i], edges, at < crossings ? at / stride % crossed : -1,
                       at / block_threads);
  }
  return cases;
}
