# Writes a stub that stops the run for each function of cudart and of the driver, and for the ways
# into NVIDIA's libraries; and the script that gives cudart's symbols, and only those, its version.

function(list_functions variable library pattern)
  execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${library}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " [TW] ${pattern}[A-Za-z0-9_]*" names "${symbols}")
  list(TRANSFORM names REPLACE "^ . " "")
  set(${variable} ${names} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})
endfunction()

# From the header, since not every toolkit has a stub of the driver's library. Its macros give a
# function a version, and a suffix where each thread has its own default stream.
function(list_driver_functions variable)
  file(STRINGS ${WARPTALLY_CUDA_ROOT}/include/cuda.h lines REGEX "CUDAAPI cu[A-Z]|#define cu[A-Z]")
  string(REGEX REPLACE "PTSZ\\(([A-Za-z0-9_]+)" " \\1 \\1_ptsz" lines "${lines}")
  string(REGEX REPLACE "PTDS\\(([A-Za-z0-9_]+)" " \\1 \\1_ptds" lines "${lines}")
  string(REGEX MATCHALL " cu[A-Z][A-Za-z0-9_]*" names "${lines}")
  list(TRANSFORM names STRIP)
  list(REMOVE_DUPLICATES names)
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

macro(add_stubs owner)
  foreach(name ${ARGN})
    string(APPEND stubs "UNSUPPORTED(${name}, \"${name}${owner}\")\n")
  endforeach()
endmacro()

function(write_unsupported source version_script)
  set(stubs "#include \"cpu/api/generated.h\"\n\n")
  list_functions(cudart ${WT_CUDART} "_*cuda")
  add_stubs("" ${cudart})

  list_driver_functions(driver)
  add_stubs(" (the driver API)" ${driver})

  add_stubs(" (cuBLAS)" cublasCreate_v2 cublasInit cublasXtCreate)
  add_stubs(" (cuBLASLt)" cublasLtCreate)
  add_stubs(" (cuFFT)" cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany)
  add_stubs(" (cuRAND's host API)" curandCreateGenerator)
  add_stubs(" (cuSPARSE)" cusparseCreate cusparseLtInit)
  add_stubs(" (cuSOLVER)" cusolverDnCreate cusolverSpCreate cusolverRfCreate cusolverMgCreate)
  add_stubs(" (cuDNN)" cudnnCreate)
  add_stubs(" (cuTENSOR)" cutensorCreate)
  add_stubs(" (nvJPEG)" nvjpegCreate nvjpegCreateEx nvjpegCreateExV2 nvjpegCreateSimple)
  add_stubs(" (NCCL)" ncclGetUniqueId ncclCommInitAll ncclCommInitRank ncclCommInitRankConfig
            ncclCommInitRankScalable)
  # NPP has no handles, so all of its functions are listed, if the toolkit has it.
  cmake_path(GET WT_CUDART PARENT_PATH folder)
  file(GLOB npp_libraries ${folder}/libnpp*.so)
  foreach(library ${npp_libraries})
    list_functions(npp ${library} "npp[is]")
    add_stubs(" (NPP)" ${npp})
  endforeach()

  list(JOIN cudart ";\n  " versioned)
  file(CONFIGURE OUTPUT ${source} CONTENT "${stubs}" @ONLY)
  file(CONFIGURE OUTPUT ${version_script} CONTENT "libcudart.so.13 {\n  ${versioned};\n};\n" @ONLY)
endfunction()
