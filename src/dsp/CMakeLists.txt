target_sources(earshot PRIVATE resampler.c simd.c)
target_sources(earshot PRIVATE compressor.c delay.c delay_line.c effect.c filter.c limiter.c reverb.c)

# Files written over wide.h. Each is compiled once for every instruction set of the target.
set(kernel_files
  effect_kernels.c
  mix_kernels.c
  resample_kernels.c
  reverb_kernels.c
)

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" EARSHOT_X86_64)
check_symbol_exists(__aarch64__ "" EARSHOT_AARCH64)
set(kernel_sets scalar)
if(EARSHOT_X86_64)
  list(APPEND kernel_sets sse2 avx2 avx512)
elseif(EARSHOT_AARCH64)
  list(APPEND kernel_sets neon)
endif()

# The scalar set never fuses a multiply and an add, so it gives the same samples on every platform.
set(scalar_options "")
set(sse2_options -ffp-contract=fast)
set(neon_options -ffp-contract=fast)
set(avx2_options -ffp-contract=fast -mavx2 -mfma)
set(avx512_options ${avx2_options} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vnni)
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC spills wide registers with aligned moves to a stack that it does not align on Windows.
  list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
  list(APPEND avx512_options -Wa,-muse-unaligned-vector-move)
endif()

foreach(kernel_set IN LISTS kernel_sets)
  string(TOUPPER ${kernel_set} upper)
  foreach(file IN LISTS kernel_files)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${kernel_set}_${file})
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"dsp/${file}\" // NOLINT(bugprone-suspicious-include)\n")
    target_sources(earshot PRIVATE ${wrapper})
    set_source_files_properties(${wrapper} TARGET_DIRECTORY earshot PROPERTIES
                                COMPILE_DEFINITIONS "WIDE_SET=${kernel_set};WIDE_${upper}"
                                COMPILE_OPTIONS "${${kernel_set}_options}")
  endforeach()
endforeach()
