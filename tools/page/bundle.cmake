# cmake -DOUTPUT=FILE -P bundle.cmake: makes one file of the page's sources, so that a build needs no
# Node.js. The modules share one scope there, with main.js last. So their top-level names must
# differ, and a module's constants may use no other's until main.js runs.
function(join_files variable)
  set(all "")
  foreach(path ${ARGN})
    file(READ ${path} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

set(here ${CMAKE_CURRENT_LIST_DIR})
file(GLOB modules ${here}/script/*.js)
list(REMOVE_ITEM modules ${here}/script/main.js)
join_files(script ${modules} ${here}/script/main.js)
string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")

file(GLOB sheets ${here}/style/*.css)
join_files(style ${sheets})

file(READ ${here}/page.html page)
string(REPLACE "<!--style-->" "<style>\n${style}</style>" page "${page}")
string(REPLACE "<!--script-->" "<script type=\"module\">\n${script}</script>" page "${page}")
file(WRITE ${OUTPUT} "${page}")
