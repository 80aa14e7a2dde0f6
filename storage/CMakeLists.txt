qmkit_sources(sources)
add_library(qm_storage OBJECT ${sources})
target_precompile_headers(qm_storage PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
