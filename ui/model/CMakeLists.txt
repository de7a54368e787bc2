raysum_add_library(model)
set_target_properties(raysum_model PROPERTIES AUTOMOC ON)
raysum_use_pch(raysum_model Core)
target_link_libraries(raysum_model PUBLIC raysum_operations Qt6::Core)
