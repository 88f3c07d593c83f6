# embed(TARGET SYMBOL FOLDER PATTERN...) compiles the matching files below FOLDER into TARGET, as the table
# `const embedded_file SYMBOL[]` of base/embedded.h.
function(embed target symbol folder)
    list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    set(blobs "")
    set(rows "")
    set(index 0)
    foreach(file IN LISTS files)
        file(RELATIVE_PATH name "${folder}" "${file}")
        set(label "${symbol}_${index}")
        string(APPEND blobs
            "__asm__(\".pushsection .rodata\\n${label}: .incbin \\\"${file}\\\"\\n"
            "${label}_end: .byte 0\\n.popsection\");\n"
            "extern const char ${label}[], ${label}_end[];\n")
        string(APPEND rows "    {\"${name}\", ${label}, ${label}_end},\n")
        math(EXPR index "${index} + 1")
    endforeach()
    set(source "${CMAKE_BINARY_DIR}/embedded/${symbol}.c")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
        "#include \"base/embedded.h\"\n${blobs}const embedded_file ${symbol}[] = {\n${rows}    {0},\n};\n")
    # The assembler reads the files, so neither the compiler's dependency list nor link-time optimisation sees them.
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${files}" COMPILE_OPTIONS -fno-lto)
    target_sources(${target} PRIVATE "${source}")
endfunction()
