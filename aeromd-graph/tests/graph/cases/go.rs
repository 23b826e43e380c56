cases! {
    a_name_leads_to_the_file_that_declares_it:
        [
            "go.mod" = "module x.org/kiln\n",
            "main.go" = "package main\nimport (\n\t\"fmt\"\n\th \"x.org/kiln/heat\"\n)\nfunc main() { fmt.Println(h.Peak(), banner.text) }",
            "banner.go" = "package main\nvar (\n\tother, banner = f()\n)",
            "heat/peak.go" = "package heat\nfunc Peak() int { return 1 }",
            "heat/cool.go" = "package heat\nfunc Cool() {}",
        ]
        => ["main.go -> banner.go", "main.go -> heat/peak.go"];

    an_import_is_called_what_its_package_says:
        [
            "go.mod" = "module k",
            "a.go" = "package a\nimport \"k/go-fire/v2\"\nvar _ = flame.On",
            "go-fire/v2/f.go" = "package flame\nconst On = 1",
            "go-fire/v2/gen.go" = "//go:build ignore\npackage main\nconst On = 2",
        ]
        => ["a.go -> go-fire/v2/f.go"];

    a_local_name_a_field_and_a_label_are_no_uses:
        [
            "a.go" = "package p\ntype T[n any] struct { n int; m, o string `n` }\ntype I interface { n(m int) }\n\
                func (n *T[m]) f(o int) (e error) {\n_ = T{n: o}\nreturn e }\n\
                func g(f func(n int)) {\nm: for n, o := range f { _ = n + o; continue m }\n\
                if n := 1; n > 0 {} else { _ = n }\nswitch n := f.(type) { case int: _ = n }\n\
                select { case n := <-f: _ = n }\nvar e, o int\n_ = func(n int) int { return n + e + o + f.n } // n\n}",
            "n.go" = "package p\nvar n, m, o, e int",
        ]
        => [];

    a_local_name_ends_with_its_scope:
        [
            "a.go" = "package p\nfunc f() {\nb := b()\nif c := 1; c > 0 {}\nc()\nswitch { case b: d := 1\ndefault: d() }\n\
                _ = map[int]int{e: 1}\n}\ntype T struct { *g; x h[int] }\nfunc i(j j)",
            "b.go" = "package p\nfunc b()",
            "c.go" = "package p\nfunc c()",
            "d.go" = "package p\nfunc d()",
            "e.go" = "package p\nconst (\nz = iota\ne\n)",
            "g.go" = "package p\ntype g int",
            "h.go" = "package p\ntype h[T any] []T",
            "j.go" = "package p\ntype j = int",
        ]
        => ["a.go -> b.go", "a.go -> c.go", "a.go -> d.go", "a.go -> e.go", "a.go -> g.go", "a.go -> h.go", "a.go -> j.go"];

    a_type_leads_to_its_methods_in_other_files:
        [
            "t.go" = "package p\ntype T struct{}",
            "m.go" = "package p\nfunc (t *T) M() {}",
            "m_test.go" = "package p\nfunc (T) helper() {}",
        ]
        => ["m.go -> t.go", "m_test.go -> t.go", "t.go -> m.go"];

    an_import_runs_init_and_a_blank_one_takes_every_file:
        [
            "go.mod" = "module k",
            "blank.go" = "package k\nimport _ \"k/p\"",
            "dot.go" = "package k\nimport . \"k/p\"\nvar _ = A",
            "p/a.go" = "package p\nvar A int",
            "p/b.go" = "package p",
            "p/i.go" = "package p\nfunc init() {}",
            "p/_off.go" = "package p\nvar A int",
            "p/p_test.go" = "package p",
        ]
        => [
            "blank.go -> p/a.go", "blank.go -> p/b.go", "blank.go -> p/i.go",
            "dot.go -> p/a.go", "dot.go -> p/i.go", "p/p_test.go -> p/i.go",
        ];

    only_the_tests_beside_a_test_see_it:
        [
            "go.mod" = "module k",
            "a.go" = "package k\nvar _ = Hook",
            "export_test.go" = "package k\nvar Hook int",
            "x_test.go" = "package k_test\nimport \"k\"\nvar _ = k.Hook + helper",
            "y_test.go" = "package k_test\nvar helper int",
            "q/q_test.go" = "package q\nimport \"k\"\nvar _ = k.Hook",
        ]
        => ["q/q_test.go: missing-name", "x_test.go -> export_test.go", "x_test.go -> y_test.go"];

    twins_are_both_targets:
        ["a.go" = "package p\nvar _ = open", "o_linux.go" = "package p\nfunc open()", "o_windows.go" = "package p\nfunc open()"]
        => ["a.go -> o_linux.go", "a.go -> o_windows.go"];

    a_workspace_and_a_replacement_join_modules:
        [
            "go.work" = "go 1.22\nuse (\n\t./app // here\n\t./lib\n)",
            "app/go.mod" = "module x.org/app\nrequire (\n\tx.org/fork v1.0.0\n\tx.org/app/sdk v1.0.0\n)\nreplace x.org/fork v1.0.0 => \"../my fork\"\nreplace x.org/far => ../../far",
            "app/a.go" = "package a\nimport (_ \"x.org/lib\"; _ \"x.org/fork/p\"; _ \"x.org/far\"; _ \"x.org/app/sdk\"; _ \"x.org/apart\"; _ \"x.org/app/nested\")",
            "app/nested/go.mod" = "module x.org/app/nested",
            "app/nested/n.go" = "package nested",
            "apart/go.mod" = "module x.org/apart",
            "apart/a.go" = "package apart",
            "lib/go.mod" = "module \"x.org/lib\"",
            "lib/l.go" = "package lib",
            "my fork/p/p.go" = "package p",
        ]
        => ["app/a.go -> lib/l.go", "app/a.go -> my fork/p/p.go", "app/a.go: outside"];

    the_standard_library_imports_itself_with_no_prefix:
        [
            "go.mod" = "module std",
            "fmt/f.go" = "package fmt\nimport (\"C\"; \"io\")\nvar _ io.Writer",
            "io/io.go" = "package io\ntype Writer interface{}",
            "cmd/go.mod" = "module cmd",
            "cmd/c.go" = "package main\nimport _ \"io\"",
        ]
        => ["cmd/c.go -> io/io.go", "fmt/f.go -> io/io.go"];

    what_is_absent_is_missing_unless_a_build_makes_it:
        [
            "go.mod" = "module k",
            ".gitignore" = "/made",
            "a.go" = "package k\nimport _ \"k/gone\"",
            "b.go" = "package k\nimport _ \"k/made\"",
            "c.go" = "package k\nimport \"k/p\"\nvar _ = p.Gone",
            "d.go" = "package k\nimport \"k/q\"\nvar _ = q.Made",
            "e.go" = "//go:build gccgo\npackage k\nimport \"k/p\"\nvar _ = p.Gone",
            "p/p.go" = "package p",
            "q/q.go" = "package q\n//go:generate mockgen",
        ]
        => ["a.go: missing", "b.go: unchecked", "c.go: missing-name", "d.go: unchecked", "e.go: unchecked"];

    vendor_and_testdata_are_left_out_of_a_module:
        [
            "m/go.mod" = "module k",
            "m/a.go" = "package k\nimport _ \"k/p/testdata\"",
            "m/p/testdata/t.go" = "package t\nimport _ \"k/gone\"",
            "m/vendor/v.go" = "package v\nimport _ \"k/gone\"",
            "testdata/a.md" = "[b](b.md)",
            "testdata/b.md" = "",
        ]
        => ["m/a.go: excluded", "testdata/a.md -> testdata/b.md"];

    embedded_files_are_targets:
        [
            ".gitignore" = "/ui",
            "a.go" = "package k\n//go:embed \"a b.md\" [m-n]*.md\r\n//go:embed docs\nvar s string",
            "b.go" = "package k\n//go:embed all:docs gone.txt ui/*",
            "a b.md" = "",
            "more.md" = "",
            "docs/d.md" = "",
            "docs/_e.md" = "",
        ]
        => [
            "a.go -> a b.md", "a.go -> docs/d.md", "a.go -> more.md",
            "b.go -> docs/_e.md", "b.go -> docs/d.md", "b.go: missing", "b.go: unchecked",
        ];

    half_typed_code_hides_nothing_else:
        [
            "go.mod" = "module k\nrequire (\n\tnonsense",
            "a.go" = "package k\nimport (\n\"k/p\"\nfunc f() { g(\"open\nfunc Later() { p.A() }",
            "b.go" = "package k\nvar _ = Later",
            "p/p.go" = "package p\nfunc A()",
        ]
        => ["a.go -> p/p.go", "b.go -> a.go"];
}
