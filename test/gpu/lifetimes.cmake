add_cuda_program(lifetimes truth/lifetimes.cu FLAGS --early-free)
# clang alone does not find Thrust, which would take long to compile again.
add_cuda_program(lifetimes-naive truth/lifetimes.cu FLAGS -DNAIVE PLAIN_ONLY)
