extern "C" __global__ void second(int *data) {
  data[50] = 4;
}
