#pragma once

#include <vector>

// An object of this type adds a kernel to the list that main launches.
template <typename Kernel> struct Listed {
  static std::vector<Kernel> &all() {
    static std::vector<Kernel> kernels;
    return kernels;
  }
  explicit Listed(Kernel kernel) noexcept { all().push_back(kernel); }
};
