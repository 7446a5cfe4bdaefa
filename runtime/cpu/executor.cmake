# Reads, decodes and runs PTX.
set(executor_sources
  decode/addresses.c
  decode/arrange.c
  decode/emit.c
  decode/function.c
  decode/graph.c
  decode/loops.c
  decode/modifiers.c
  decode/module.c
  decode/operands.c
  decode/program.c
  decode/registers.c
  execute/access.c
  execute/block.c
  execute/frames.c
  execute/grid.c
  execute/incidents.c
  execute/warp.c
  execute/worker.c
  instructions/atomic.c
  instructions/bits.c
  instructions/builtins.c
  instructions/call.c
  instructions/collective.c
  instructions/compare.c
  instructions/control.c
  instructions/convert.c
  instructions/copy.c
  instructions/float.c
  instructions/formats.c
  instructions/half.c
  instructions/integer.c
  instructions/matrix.c
  instructions/memory.c
  instructions/move.c
  instructions/phases.c
  instructions/printf.c
  instructions/special.c
  instructions/table.c
  instructions/video.c
  instructions/watch.c
  instructions/wide.c
  ptx/body.c
  ptx/constants.c
  ptx/lexer.c
  ptx/names.c
  ptx/pool.c
  ptx/types.c
  ptx/unit.c
  ptx/variables.c)
add_library(wt_cpu_executor STATIC ${executor_sources})
target_include_directories(wt_cpu_executor PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
# A register is read as whatever type each instruction says, and no product may be fused with a sum.
# It is optimised in every kind of build, or the handlers' loops would not become vector code.
target_compile_options(wt_cpu_executor PRIVATE
  -O3 -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_link_libraries(wt_cpu_executor PUBLIC wt_cpu_memory m pthread)
