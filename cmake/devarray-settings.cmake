# Carrying a project's settings for C++ over to the files that nvcc compiles.

# Sets `result` to nvcc's form of a directory's CMAKE_CXX_FLAGS<suffix>: those that shape the code.
# Warnings stay behind, since the host compiler sees only what nvcc has made of a source.
function(_devarray_translate_flags result folder suffix)
  foreach(language CXX CUDA)
    get_directory_property(text DIRECTORY "${folder}" DEFINITION CMAKE_${language}_FLAGS${suffix})
    string(REGEX REPLACE "(^| )(-[DUI]|-isystem|-include) +" "\\1\\2" text "${text}")
    separate_arguments(${language}_flags UNIX_COMMAND "${text}")
  endforeach()
  list(REMOVE_ITEM CXX_flags "" ${CUDA_flags})
  get_directory_property(compiler DIRECTORY "${folder}" DEFINITION CMAKE_CXX_COMPILER_ID)

  set(translated "")
  foreach(flag IN LISTS CXX_flags)
    if(flag MATCHES "^-[DUI]")
      string(REPLACE "," "\\," flag "${flag}")  # nvcc splits values at commas.
      list(APPEND translated "${flag}")
    elseif(flag MATCHES "^(-isystem|-include)(.+)")
      list(APPEND translated "${CMAKE_MATCH_1}=${CMAKE_MATCH_2}")
    elseif(flag MATCHES "^-f(no-)?((fat-)?lto|(un)?signed-char|short-|pack-struct)")
      # nvcc's objects do not survive link-time optimisation, and its device code keeps its own types.
    elseif(compiler STREQUAL "GNU" AND flag MATCHES "^(-[fmOg]|-pg$|-pthread$|--coverage$)")
      string(REPLACE "," "\\," flag "${flag}")
      list(APPEND translated "-Xcompiler=${flag}")
    endif()
  endforeach()
  set(${result} "${translated}" PARENT_SCOPE)
endfunction()

# Sets `result` to the options of a C++ file that nvcc compiles.
function(_devarray_nvcc_options result target)
  get_target_property(folder ${target} SOURCE_DIR)
  _devarray_translate_flags(options "${folder}" "")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "_${configuration}" suffix)
    _devarray_translate_flags(flags "${folder}" ${suffix})
    foreach(flag IN LISTS flags)
      string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
      list(APPEND options "$<$<CONFIG:${configuration}>:${flag}>")
    endforeach()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Sets `result` to what a target links, directly or not.
function(_devarray_linked_items result target)
  set(found "")
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending library)
    if(library IN_LIST found)
      continue()
    endif()
    list(APPEND found "${library}")
    if(TARGET "${library}")
      get_property(further TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${further})
    endif()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# nvcc hands the options that it does not know to the host compiler, which goes wrong for a few.
# This adapts those for CUDA, and changes nothing for other languages.
function(_devarray_adapt_warnings target property)
  get_target_property(original ${target} ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  get_property(options TARGET ${target} PROPERTY ${property})
  set(adapted "${options}")

  # These find fault with the line marks and the casts that nvcc itself writes.
  set(fussy "(^|[;:])-(Wpedantic|pedantic|pedantic-errors|Wold-style-cast)([;>]|$)")
  while(adapted MATCHES "${fussy}" AND NOT adapted MATCHES "-Xcompiler;-W?(pedantic|old-style)")
    string(REGEX REPLACE "${fussy}" "\\1$<IF:$<COMPILE_LANGUAGE:CUDA>,,-\\2>\\3" adapted "${adapted}")
  endwhile()

  # nvcc has a -Werror of its own, which takes a value.
  set(for_nvcc "-Werror[=; ](all-warnings|cross-execution|default-stream|ext-lambda|missing-launch)")
  set(for_host "(^|[;:])(-Werror[=a-z0-9+-]*([;>]|$))")
  while(adapted MATCHES "${for_host}" AND NOT adapted MATCHES "${for_nvcc}|-Xcompiler;-Werror")
    string(REGEX REPLACE "${for_host}" "\\1$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>\\2" adapted "${adapted}")
  endwhile()

  if(NOT adapted STREQUAL "${options}")
    set_property(TARGET ${target} PROPERTY ${property} "${adapted}")
  endif()
endfunction()

# Extends to CUDA what the target has set for C++ alone.
function(_devarray_keep_cxx_settings target)
  get_target_property(visibility ${target} CXX_VISIBILITY_PRESET)
  get_target_property(own_visibility ${target} CUDA_VISIBILITY_PRESET)
  if(visibility AND NOT own_visibility)
    set_property(TARGET ${target} PROPERTY CUDA_VISIBILITY_PRESET ${visibility})
  endif()

  _devarray_adapt_warnings(${target} COMPILE_OPTIONS)
  _devarray_linked_items(libraries ${target})
  foreach(library IN LISTS libraries)
    if(TARGET "${library}")
      _devarray_adapt_warnings(${library} INTERFACE_COMPILE_OPTIONS)
    endif()
  endforeach()

  get_target_property(hides_inlines ${target} VISIBILITY_INLINES_HIDDEN)
  set(flags "")
  if(hides_inlines)
    list(APPEND flags -fvisibility-inlines-hidden)
  endif()
  if(OpenMP::OpenMP_CXX IN_LIST libraries)
    list(APPEND flags -fopenmp)
  endif()
  list(TRANSFORM flags REPLACE ".+" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=\\0>")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${flags})

  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(value MATCHES "COMPILE_LANGUAGE:CXX>")
      string(REPLACE "COMPILE_LANGUAGE:CXX>" "COMPILE_LANGUAGE:CXX,CUDA>" value "${value}")
      set_property(TARGET ${target} PROPERTY ${property} "${value}")
    endif()
  endforeach()

  # Flags such as -fsanitize must reach the linker too.
  get_property(has_linker TARGET ${target} PROPERTY LINKER_LANGUAGE SET)
  get_property(claimed TARGET ${target} PROPERTY DEVARRAY_CLAIMED)
  if(claimed AND NOT has_linker)
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  endif()
endfunction()
