// Under Open MPI each rank writes its own profile, and one report covers them all.
// REQUIRES: open-mpi
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cpu_cc -DOMPI_SKIP_MPICXX $(mpicc --showme:compile) %s $(mpicc --showme:link) -o x

// RUN: %mpirun -n 3 ./x 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=warptally
// RUN: %report warptally.*.rank[012].*.jsonl | FileCheck %s --check-prefix=THREE --implicit-check-not=warning
// RUN: head -qn 1 warptally.* | jq -sc '[map(.rank), (map([.ranks, .job, .build]) | unique | length), .[0].ranks]' \
// RUN:   | grep -Fx '[[0,1,2],1,3]'
// ALONE: warptally: see the results with: warptally report {{.*}}warptally.{{[0-9a-f]+}}.rank*.*.jsonl*
// THREE: step {{.*}}6 6

// RUN: %mpirun -n 3 warptally run -o p -- ./x 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=THREE,ONCE --implicit-check-not=warning --implicit-check-not='for every'
// RUN: ls -d p p.* | xargs | grep -x 'p p.rank1 p.rank2'
// ONCE: for every line: warptally report --source p*

// A run with fewer ranks leaves none of the old ones.
// RUN: warptally run -o p -- %mpirun -n 2 ./x 2>&1 | FileCheck %s --check-prefix=TWO --implicit-check-not=warning
// RUN: ls -d p p.* | xargs | grep -x 'p p.rank1'
// TWO: step {{.*}}3 3

// On another host, a rank has none of warptally's variables but those that mpirun takes there.
// RUN: env -u WARPTALLY_EXACT warptally run --exact -o far -- %mpirun -n 3 \
// RUN:   bash -c 'unset LD_PRELOAD ${!WARPTALLY*}; exec ./x' 2>&1 | FileCheck %s --check-prefix=THREE --implicit-check-not=warning
// RUN: test -s far.rank2

// mpirun ends the other ranks with a signal.
// RUN: not %mpirun -n 2 --mca odls_base_sigkill_timeout 1 -x WARPTALLY_OUTPUT=a%%r ./x abort
// RUN: %report a0 a1 | FileCheck %s --check-prefix=TWO --implicit-check-not='cut short'

#if __has_include(<mpi.h>)
#include <mpi.h>

__global__ void step(int *data) {
  data[threadIdx.x] = 1;
}

int main(int argc, char **argv) {
  int rank = 0;
  int *data = nullptr;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cudaMalloc(&data, 32 * sizeof(int));
  for (int i = 0; i <= rank; i++)
    step<<<1, 32>>>(data);
  cudaFree(data);
  MPI_Barrier(MPI_COMM_WORLD);
  if (argc > 1 && rank == 1)
    MPI_Abort(MPI_COMM_WORLD, 5);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
#endif
