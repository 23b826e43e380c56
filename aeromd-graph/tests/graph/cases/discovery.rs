cases! {
    dependency_folders_are_left_out:
        [
            "s.md" = "[[dep]]",
            "node_modules/p/dep.md" = "",
            ".venv/lib/x.py" = "import y\n",
            ".venv/lib/y.py" = "",
        ]
        => ["s.md: missing"];

    dot_folders_hold_real_documents:
        [".github/CONTRIBUTING.md" = "[r](../README.md)", "README.md" = ""]
        => [".github/CONTRIBUTING.md -> README.md"];

    output_folders_go_only_at_a_root_or_beside_a_manifest:
        [
            "s.md" = "[[a]] [[b]] [[c]]",
            "dist/a.md" = "",
            "p/package.json" = "{}",
            "p/build/b.md" = "",
            "src/build/c.md" = "",
        ]
        => ["s.md -> src/build/c.md", "s.md: missing", "s.md: missing"];

    a_deeper_ignore_file_takes_a_pattern_back:
        [
            ".gitignore" = "\u{feff}*.md\r\n!s.md\r\n",
            "x/.gitignore" = "!b.md",
            "s.md" = "[[a]] [[b]]",
            "x/a.md" = "",
            "x/b.md" = "",
        ]
        => ["s.md -> x/b.md", "s.md: missing"];

    braces_in_an_ignore_file_are_literal:
        [".gitignore" = "{a,b}.md", "s.md" = "[[a]] [[{a,b}]]", "a.md" = "", "{a,b}.md" = ""]
        => ["s.md -> a.md", "s.md: excluded"];
}
