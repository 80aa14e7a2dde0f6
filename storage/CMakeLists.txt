qmkit_sources(sources)
add_library(qm_storage OBJECT ${sources})
qmkit_unite(qm_storage fmt_library.cpp)
target_precompile_headers(qm_storage PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
