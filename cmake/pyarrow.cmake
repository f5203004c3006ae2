# PyPI's pyarrow carries Arrow and Parquet with their headers, built for any Linux and with no other dependency.
function(driftline_import_pyarrow folder)
  foreach(package Arrow Parquet)
    string(TOLOWER ${package} name)
    file(GLOB library ${folder}/lib${name}.so.*)
    add_library(${package}::${name}_shared SHARED IMPORTED GLOBAL)
    set_target_properties(${package}::${name}_shared PROPERTIES IMPORTED_LOCATION ${library}
                                                                INTERFACE_INCLUDE_DIRECTORIES ${folder}/include)
  endforeach()
endfunction()
