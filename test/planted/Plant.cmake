# Writes SOURCE to OUTPUT, with the text of PLANT's `RIGHT:` line replaced by that
# of its `WRONG:` line.
file(READ ${PLANT} plant)
file(READ ${SOURCE} text)
string(REGEX MATCH "\nRIGHT: ([^\n]+)\nWRONG: ([^\n]+)" lines "${plant}")
string(FIND "${text}" "${CMAKE_MATCH_1}" first)
string(FIND "${text}" "${CMAKE_MATCH_1}" last REVERSE)
if(NOT lines OR first EQUAL -1 OR NOT first EQUAL last)
  message(FATAL_ERROR "${PLANT}: its RIGHT: line must occur exactly once in ${SOURCE}")
endif()
string(REPLACE "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" text "${text}")
file(WRITE ${OUTPUT} "${text}")
