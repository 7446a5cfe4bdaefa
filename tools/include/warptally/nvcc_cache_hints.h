// The loads and stores with cache hints, for every type that one instruction can move.
#ifndef WARPTALLY_NVCC_CACHE_HINTS_H
#define WARPTALLY_NVCC_CACHE_HINTS_H
#pragma clang system_header

namespace __warptally {
template <int> struct __size {};
template <class __T, bool = sizeof(__T) == alignof(__T) && sizeof(__T) <= 16> struct __movable {};
template <class __T> struct __movable<__T, true> {
  typedef __T __type;
};
// The registers that hold a value; a byte is in the low half of the first.
template <class __T> struct __registers {
  union {
    unsigned short __h;
    unsigned __r[4];
    __T __value;
  };
  __device__ __registers() {}
};
} // namespace __warptally

#define __WARPTALLY_LOAD(__name, __op)                                                             \
  template <class __T, class... __None>                                                            \
  __device__ __forceinline__ typename __warptally::__movable<__T>::__type __name(const __T *__at,  \
                                                                                 __None...) {      \
    __warptally::__registers<__T> __v;                                                             \
    if (sizeof(__T) == 1)                                                                          \
      asm volatile(__op ".u8 %0, [%1];" : "=h"(__v.__h) : "l"(__at) : "memory");                   \
    else if (sizeof(__T) == 2)                                                                     \
      asm volatile(__op ".b16 %0, [%1];" : "=h"(__v.__h) : "l"(__at) : "memory");                  \
    else if (sizeof(__T) == 4)                                                                     \
      asm volatile(__op ".b32 %0, [%1];" : "=r"(__v.__r[0]) : "l"(__at) : "memory");               \
    else if (sizeof(__T) == 8)                                                                     \
      asm volatile(__op ".v2.b32 {%0, %1}, [%2];"                                                  \
                   : "=r"(__v.__r[0]), "=r"(__v.__r[1])                                            \
                   : "l"(__at)                                                                     \
                   : "memory");                                                                    \
    else                                                                                           \
      asm volatile(__op ".v4.b32 {%0, %1, %2, %3}, [%4];"                                          \
                   : "=r"(__v.__r[0]), "=r"(__v.__r[1]), "=r"(__v.__r[2]), "=r"(__v.__r[3])        \
                   : "l"(__at)                                                                     \
                   : "memory");                                                                    \
    return __v.__value;                                                                            \
  }

#define __WARPTALLY_STORE(__name, __op)                                                            \
  template <class __T, class... __None>                                                            \
  __device__ __forceinline__ void __name(                                                          \
      __T *__at, typename __warptally::__movable<__T>::__type __value, __None...) {                \
    __warptally::__registers<__T> __v;                                                             \
    __v.__h = 0;                                                                                   \
    __builtin_memcpy(&__v, &__value, sizeof(__T));                                                 \
    if (sizeof(__T) == 1)                                                                          \
      asm volatile(__op ".u8 [%0], %1;" ::"l"(__at), "h"(__v.__h) : "memory");                     \
    else if (sizeof(__T) == 2)                                                                     \
      asm volatile(__op ".b16 [%0], %1;" ::"l"(__at), "h"(__v.__h) : "memory");                    \
    else if (sizeof(__T) == 4)                                                                     \
      asm volatile(__op ".b32 [%0], %1;" ::"l"(__at), "r"(__v.__r[0]) : "memory");                 \
    else if (sizeof(__T) == 8)                                                                     \
      asm volatile(__op ".v2.b32 [%0], {%1, %2};" ::"l"(__at), "r"(__v.__r[0]), "r"(__v.__r[1])    \
                   : "memory");                                                                    \
    else                                                                                           \
      asm volatile(__op ".v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(__at), "r"(__v.__r[0]),            \
                   "r"(__v.__r[1]), "r"(__v.__r[2]), "r"(__v.__r[3])                               \
                   : "memory");                                                                    \
  }

__WARPTALLY_LOAD(__ldca, "ld.global.ca")
__WARPTALLY_LOAD(__ldcg, "ld.global.cg")
__WARPTALLY_LOAD(__ldcs, "ld.global.cs")
__WARPTALLY_LOAD(__ldlu, "ld.global.lu")
__WARPTALLY_LOAD(__ldcv, "ld.global.cv")
__WARPTALLY_STORE(__stwb, "st.global.wb")
__WARPTALLY_STORE(__stcg, "st.global.cg")
__WARPTALLY_STORE(__stcs, "st.global.cs")
__WARPTALLY_STORE(__stwt, "st.global.wt")
#undef __WARPTALLY_LOAD
#undef __WARPTALLY_STORE

#endif
