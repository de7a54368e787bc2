raysum_add_layer(io)
target_link_libraries(raysum_io PUBLIC raysum_core Qt6::Core)
