set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-omit-frame-pointer)
# g++ 12 reports overlaps and overflows that cannot happen inside std::string's own inlined code.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# Clang reports what g++ 12's std::stable_sort calls.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# A project that includes this one chooses its own build type and launcher.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  find_program(CCACHE ccache)
endif()
if(PROJECT_IS_TOP_LEVEL AND CCACHE)
  # With paths relative to the checkout, a clone in another folder finds the same cache entries.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  # Otherwise Clang refuses a precompiled header that comes from the cache.
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(-Wl,--as-needed)

if(KASATKA_SANITIZE)
  add_compile_options(-fsanitize=${KASATKA_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${KASATKA_SANITIZE})
endif()
if(KASATKA_SANITIZE MATCHES address)
  # A view that overruns is most often still within its buffer, where AddressSanitizer sees nothing wrong.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
