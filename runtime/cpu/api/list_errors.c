// Run by the build: prints, as C, what the toolkit's cudart calls each error. That needs no GPU.
#include "cpu/api/generated.h"
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

enum { ERROR_CODES = 10001 };

static void print_error(int code) {
  printf("    {%d, \"%s\", \"", code, cudaGetErrorName((cudaError_t)code));
  for (const char *letter = cudaGetErrorString((cudaError_t)code); *letter; letter++)
    printf(*letter < ' ' || strchr("\"\\?", *letter) ? "\\%03o" : "%c", (unsigned char)*letter);
  puts("\"},");
}

int main(void) {
  puts("#include \"cpu/api/generated.h\"\n\nconst struct error_text error_texts[] = {");
  for (int code = 0; code < ERROR_CODES; code++)
    if (!strncmp(cudaGetErrorName((cudaError_t)code), "cuda", strlen("cuda")))
      print_error(code);
  print_error(UNKNOWN_ERROR_CODE);
  puts("};");
  return fflush(stdout) != 0;
}
