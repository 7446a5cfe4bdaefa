// A program that never launches a kernel gets no report that looks clean.
// RUN: %fake_cc %s -o %t
// RUN: %fake warptally run -o %t.profile -- %t 2>&1 | FileCheck %s --implicit-check-not=findings
// RUN: %status 2 %report %t.profile | FileCheck %s --implicit-check-not=findings
// RUN: %status 2 %report --format json %t.profile | FileCheck %s --implicit-check-not=findings
// CHECK: the program launched no kernel; check its arguments

__global__ void unused() {}

int main() {}
