# What every library has in common. The folders define each as a static target; this gives it its public name and
# include path, and links a shared twin from the same objects.
include(GNUInstallDirs)

# The libraries of ours that `library` needs, dependents first, and the link flags of the system's that it uses itself.
function(earshot_dependencies library ours_variable system_variable)
  set(ours "")
  set(system "")
  get_property(items TARGET ${library} PROPERTY LINK_LIBRARIES)
  list(FILTER items EXCLUDE REGEX "^::@")
  foreach(item IN LISTS items)
    if(item MATCHES "^earshot")
      earshot_dependencies(${item} indirect unused)
      list(REMOVE_ITEM ours ${item} ${indirect})
      list(APPEND ours ${item} ${indirect})
    elseif(item MATCHES "^PkgConfig::(.+)")
      list(APPEND system ${${CMAKE_MATCH_1}_LDFLAGS})
    elseif(item STREQUAL "Threads::Threads")
      list(APPEND system -pthread)
    elseif(item MATCHES "^[-/]")
      list(APPEND system ${item})
    else()
      list(APPEND system -l${item})
    endif()
  endforeach()
  set(${ours_variable} ${ours} PARENT_SCOPE)
  set(${system_variable} ${system} PARENT_SCOPE)
endfunction()

function(earshot_publish target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  add_library(earshot::${name} ALIAS ${target})
  add_dependencies(earshot-products ${target})
endfunction()

function(earshot_add_shared library name)
  earshot_dependencies(${library} ours system)
  add_library(${library}-shared SHARED $<TARGET_OBJECTS:${library}>)
  earshot_publish(${library}-shared ${name}-shared)
  set_target_properties(${library}-shared PROPERTIES OUTPUT_NAME ${library} VERSION ${PROJECT_VERSION}
                                                     SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
  # Public functions come from the shared libraries. Internal ones are hidden there, so the static libraries follow and
  # lend a private copy of the few that this one uses.
  list(TRANSFORM ours APPEND -shared OUTPUT_VARIABLE ours_shared)
  target_link_libraries(${library}-shared PUBLIC ${ours_shared} PRIVATE ${ours} ${system})
  if(WIN32)
    # Windows programs and C# look for earshot.dll.
    set_target_properties(${library}-shared PROPERTIES PREFIX "")
    target_compile_definitions(${library} PRIVATE EAR_EXPORTING)
    target_link_options(${library}-shared PRIVATE -static)
  elseif(NOT APPLE)
    set_target_properties(${library}-shared PROPERTIES INSTALL_RPATH $ORIGIN)
    target_link_options(${library}-shared PRIVATE LINKER:--version-script,${PROJECT_SOURCE_DIR}/cmake/exports.map
                        LINKER:--exclude-libs,ALL,--as-needed,-Bsymbolic-functions)
  endif()
endfunction()

add_custom_target(earshot-products)
set(earshot_libraries earshot)
if(EARSHOT_TOOLS)
  foreach(library earshot-project earshot-scene earshot-device earshot-live)
    if(TARGET ${library})
      list(APPEND earshot_libraries ${library})
    endif()
  endforeach()
  add_dependencies(earshot-products earshot-cli)
endif()

foreach(library IN LISTS earshot_libraries)
  string(REPLACE "earshot-" "" name ${library})
  earshot_publish(${library} ${name})
  if(EARSHOT_SHARED)
    earshot_add_shared(${library} ${name})
  endif()
endforeach()
