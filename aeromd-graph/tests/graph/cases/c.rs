cases! {
    an_include_starts_beside_its_file_and_then_in_the_builds_folders:
        [
            "CMakeLists.txt" = "project(kiln)\ntarget_include_directories(kiln PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api>)",
            "src/a.c" = "#include \"b.h\"\n#  include <kiln.h>\n#include <errno.h>\n/*\n#include \"c.h\"\n*/\n#if 0\n#include \"far/d.h\"\n#endif",
            "src/b.h" = "", "src/c.h" = "", "api/b.h" = "", "api/kiln.h" = "", "api/kiln/errno.h" = "", "lib/far/d.h" = "",
        ]
        => ["src/a.c -> api/kiln.h", "src/a.c -> lib/far/d.h", "src/a.c -> src/b.h"];

    only_a_header_that_is_surely_ours_is_missing:
        [
            "db/gone.c" = "#include \"gone.h\"",
            "a.c" = "#include \"db/lost.h\"",
            "b.c" = "#include \"zlib.h\"\n#include \"gtest/gtest.h\"",
            "c.c" = "#include \"db/config.h\"",
            "d.c" = "#include \"db/made.h\"",
            "e.c" = "#ifdef X\n#include \"db/extra.h\"\n#endif",
            "db/kept.h" = "", "db/made.h.in" = "",
        ]
        => ["a.c: missing", "c.c: unchecked", "d.c: unchecked", "db/gone.c: missing", "e.c: unchecked"];
}
