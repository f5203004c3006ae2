driftline_library(io
  file/config.cpp file/content.cpp file/file.cpp file/output_checks.cpp file/pending_file.cpp file/selection.cpp
  lst/conditions.cpp lst/entry.cpp lst/event_reader.cpp lst/event_writer.cpp lst/feature_tables.cpp lst/geometry.cpp
  lst/tables.cpp
  lst/cms/binaries.cpp lst/cms/tklayout.cpp lst/cms/tracker.cpp
  onnx/model.cpp
  table/columns.cpp table/csv_reader.cpp table/csv_writer.cpp table/entry_cursor.cpp table/npy.cpp table/origin.cpp
  table/parquet.cpp table/parquet_lists.cpp table/table.cpp table/writer.cpp
  table/frame_columns.cpp table/npy_writer.cpp table/partition.cpp table/spool.cpp
  tpc/channel_map.cpp tpc/dense_digits.cpp tpc/frames.cpp tpc/geometry.cpp tpc/input.cpp tpc/output.cpp
  tpc/loaded_pages.cpp tpc/page_feed.cpp tpc/page_reader.cpp
  tpc/o2_frames.cpp tpc/ordered_table.cpp tpc/positions.cpp tpc/whole_table.cpp
  file/key_values.cpp file/root_object.cpp tpc/extra_columns.cpp tpc/gain_map.cpp
  tpc/raw/gathered_pages.cpp tpc/raw/page_scan.cpp tpc/raw/raw_set.cpp tpc/raw/reader.cpp tpc/raw/tf_file.cpp
  table/event_table.cpp table/ids.cpp table/memory_source.cpp
  silicon/cells.cpp silicon/event_files.cpp silicon/event_source.cpp silicon/found_tracks.cpp silicon/geometry.cpp
  silicon/hits.cpp silicon/measurements.cpp silicon/modules.cpp silicon/reader.cpp silicon/tables.cpp silicon/truth.cpp
  file/spill.cpp table/parquet_numbers.cpp table/parquet_packer.cpp table/parquet_page.cpp
  tpc/digit_feed.cpp tpc/digit_window.cpp tpc/survey.cpp
  lst/graph_columns.cpp lst/ntuple_reader.cpp lst/ntuple_writer.cpp table/passed_table.cpp
  onnx/runner.cpp tpc/o2/cluster_reader.cpp tpc/o2/cluster_writer.cpp tpc/o2/digit_reader.cpp tpc/o2/labels.cpp
  tpc/o2/tree.cpp)
# Every batch pays for Arrow's headers, and so there are few.
set_target_properties(driftline_io PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
target_link_libraries(driftline_io PUBLIC driftline_sim Arrow::arrow_shared
                                   PRIVATE Parquet::parquet_shared tomlplusplus::tomlplusplus)

if(DRIFTLINE_ONNXRUNTIME)
  # Its CMake package names the wrong include folder.
  find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
  find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
  target_sources(driftline_io PRIVATE onnx/runtime.cpp)
  set_source_files_properties(onnx/runtime.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${ONNXRUNTIME_HEADERS}")
  target_link_libraries(driftline_io PRIVATE ${ONNXRUNTIME_LIBRARY})
else()
  target_sources(driftline_io PRIVATE onnx/no_runtime.cpp)
endif()

if(DRIFTLINE_ROOT)
  driftline_library(root
    table/root/o2_input.cpp table/root/o2_output.cpp
    table/root/records.cpp table/root/rntuple_reader.cpp table/root/session.cpp table/root/stored_entry.cpp
    table/root/tables.cpp table/root/tree_reader.cpp table/root/tree_writer.cpp)
  target_link_libraries(driftline_root PUBLIC driftline_io PRIVATE ROOT::ROOTNTuple ROOT::Tree)
  target_compile_definitions(driftline_root INTERFACE DRIFTLINE_ROOT)
endif()
