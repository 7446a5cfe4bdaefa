# shellcheck shell=bash
# For the tests of programs that have no counters, in place of common.sh.
# shellcheck source=test/gpu/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# unprofiled PROGRAM ARGUMENTS...: runs it on the test's device, and prints its stdout and its status.
# Its stderr goes to `errors`.
unprofiled() {
  local preload=() status=0
  [[ $device == gpu ]] || preload=("LD_LIBRARY_PATH=$tree/lib" LD_PRELOAD=libwarptally-cpu.so)
  timeout -k 5 "$(on_gpu_else 60 600)" env "${preload[@]}" "$tree/programs/$1" "${@:2}" 2>errors || status=$?
  echo "status $status"
}
