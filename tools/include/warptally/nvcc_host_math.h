// The functions that nvcc has on the host too, and clang only on the device.
#ifndef WARPTALLY_NVCC_HOST_MATH_H
#define WARPTALLY_NVCC_HOST_MATH_H
#pragma clang system_header

namespace __warptally {
template <bool> struct __when {};
template <> struct __when<true> {
  typedef void __holds;
};

// The type in which two numbers are compared; nothing for other arguments.
template <class, class...> struct __common {};
template <class __A, class __B>
struct __common<typename __when<(__is_arithmetic(__A) || __is_enum(__A)) &&
                                (__is_arithmetic(__B) || __is_enum(__B))>::__holds,
                __A, __B> {
  typedef decltype(+__A() + +__B()) __type;
};

// As in fmin and fmax, a NaN loses.
template <class __T> inline __T __least(__T __a, __T __b) {
  return __b < __a || __a != __a ? __b : __a;
}
template <class __T> inline __T __greatest(__T __a, __T __b) {
  return __b > __a || __a != __a ? __b : __a;
}
} // namespace __warptally

#define __WARPTALLY_PICK(__name, __pick)                                                           \
  template <class... __T, class __R = typename __warptally::__common<void, __T...>::__type>        \
  inline __R __name(const __T &...__numbers) {                                                     \
    return __warptally::__pick<__R>(__numbers...);                                                 \
  }
#define __WARPTALLY_PICK_AS(__type, __name, __pick)                                                \
  template <class... __T> inline __type __name(const __T &...__numbers) {                          \
    return __warptally::__pick<__type>(__numbers...);                                              \
  }
__WARPTALLY_PICK(min, __least)
__WARPTALLY_PICK(max, __greatest)
__WARPTALLY_PICK_AS(unsigned, umin, __least)
__WARPTALLY_PICK_AS(unsigned, umax, __greatest)
__WARPTALLY_PICK_AS(long long, llmin, __least)
__WARPTALLY_PICK_AS(long long, llmax, __greatest)
__WARPTALLY_PICK_AS(unsigned long long, ullmin, __least)
__WARPTALLY_PICK_AS(unsigned long long, ullmax, __greatest)
#undef __WARPTALLY_PICK
#undef __WARPTALLY_PICK_AS

template <class... __None>
inline void sincos(float __angle, float *__sine, float *__cosine, __None...) {
  sincosf(__angle, __sine, __cosine);
}

#endif
