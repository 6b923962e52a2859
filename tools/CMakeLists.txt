add_executable(hone-opt hone-opt/hone-opt.cpp)
target_link_libraries(hone-opt PRIVATE Hone)

add_executable(hone-lsp-server hone-lsp-server/hone-lsp-server.cpp)
target_link_libraries(hone-lsp-server PRIVATE Hone)
