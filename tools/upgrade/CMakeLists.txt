# The part that reads text, which knows nothing of MLIR's IR.
add_library(respell STATIC EditedText.cpp Lexer.cpp Respell.cpp)
target_link_libraries(respell PUBLIC dependencies)

add_library(upgrade STATIC Losses.cpp LooseTypes.cpp OldOp.cpp Parse.cpp TosaOps.cpp Upgrade.cpp)
target_link_libraries(upgrade PUBLIC respell validator)
target_precompile_headers(upgrade REUSE_FROM semantics)

target_link_libraries(driver PUBLIC upgrade)
target_sources(tosa-tv PRIVATE UpgradeCommand.cpp)
