# warptally_instrument(TARGET... [CUDA_ONLY] [EARLY_FREE])
#
# Has `warptally cc` compile the targets in place of the project's compilers, and links what needs
# them with the runtime. With CUDA_ONLY, C and C++ files stay with their own compilers.
# EARLY_FREE compiles them with --early-free.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Warptally_FOUND FALSE)
  set(Warptally_NOT_FOUND_MESSAGE "Warptally needs CMake 3.25 or later.")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

get_filename_component(_warptally_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(Warptally_EXECUTABLE "${_warptally_root}/bin/warptally")
set_property(GLOBAL PROPERTY WARPTALLY_ROOT "${_warptally_root}")
unset(_warptally_root)

# The CPU executor can stand in only for the shared cudart.
function(_warptally_prefer_shared_cudart target)
  get_property(chosen TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  if(NOT chosen)
    set_property(TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY Shared)
  endif()
endfunction()

function(_warptally_apply target)
  get_property(root GLOBAL PROPERTY WARPTALLY_ROOT)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_directory_property(version DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_COMPILER_VERSION)
  get_directory_property(kind DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_COMPILER_ID)
  if(kind STREQUAL "NVIDIA" AND NOT version MATCHES "^13\\.")
    message(FATAL_ERROR "Warptally needs CUDA 13, but ${target} is built with nvcc ${version}. "
                        "Set CMAKE_CUDA_COMPILER to a CUDA 13 nvcc.")
  endif()

  # CMake's own device link would not understand the objects; the linker below does it.
  get_property(is_separable TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION)
  set(relocatable "")
  if(is_separable)
    set(relocatable -rdc=true)
  endif()
  set_property(TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION OFF)
  set_property(TARGET ${target} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS)

  get_property(flags TARGET ${target} PROPERTY WARPTALLY_FLAGS)
  get_property(languages TARGET ${target} PROPERTY WARPTALLY_LANGUAGES)
  foreach(language IN LISTS languages)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 "${root}/bin/warptally" cc ${relocatable} ${flags} --in-place-of)
  endforeach()

  _warptally_prefer_shared_cudart(${target})
  # As an option, since CMake's own run path does not survive `cmake --install`.
  set(options "-B${root}/libexec/warptally/linker/" "LINKER:-rpath,${root}/lib"
              "LINKER:--push-state,--no-as-needed,${root}/lib/libwarptally.so,--pop-state")
  list(TRANSFORM options REPLACE "," "$<COMMA>")
  list(TRANSFORM options REPLACE "^(.+)$" "$<HOST_LINK:\\1>")
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS ${options})
  else()
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${options})
  endif()
endfunction()

function(_warptally_apply_all)
  get_property(targets GLOBAL PROPERTY WARPTALLY_TARGETS)
  list(REMOVE_DUPLICATES targets)
  foreach(target IN LISTS targets)
    _warptally_apply(${target})
  endforeach()
  set_property(GLOBAL PROPERTY WARPTALLY_TARGETS "")
endfunction()

function(warptally_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg "CUDA_ONLY;EARLY_FREE" "" "")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warptally_instrument needs a target.")
  endif()
  set(languages CUDA)
  if(NOT arg_CUDA_ONLY)
    list(APPEND languages C CXX)
  endif()
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "warptally_instrument: there is no target ${target}. "
                          "Call it after add_executable or add_library.")
    endif()
    get_property(original TARGET ${target} PROPERTY ALIASED_TARGET)
    if(original)
      set(target ${original})
    endif()
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(is_imported TARGET ${target} PROPERTY IMPORTED)
    if(is_imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      message(FATAL_ERROR "warptally_instrument: this project compiles nothing for ${target}. "
                          "Name the targets that use it.")
    endif()
    set_property(TARGET ${target} PROPERTY WARPTALLY_LANGUAGES ${languages})
    if(arg_EARLY_FREE)
      set_property(TARGET ${target} PROPERTY WARPTALLY_FLAGS --early-free)
    endif()
    set_property(GLOBAL APPEND PROPERTY WARPTALLY_TARGETS ${target})
  endforeach()
  # Last, so that it sees the properties that the project sets after this call.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _warptally_apply_all)
endfunction()

cmake_policy(POP)
