// The loops of product.cu in scalar C: the yardstick for the CPU executor.
#include "product.h"

static float a[ELEMENTS];
static float b[ELEMENTS];
static float c[ELEMENTS];

int main(void) {
  fill(a, 3);
  fill(b, 5);
  double start = seconds();
  for (int row = 0; row < SIDE; row++) {
    for (int column = 0; column < SIDE; column++) {
      float sum = 0;
      for (int k = 0; k < SIDE; k++)
        sum += a[row * SIDE + k] * b[k * SIDE + column];
      c[row * SIDE + column] = sum;
    }
  }
  print_outcome(seconds() - start, c);
  return 0;
}
