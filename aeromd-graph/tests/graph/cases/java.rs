cases! {
    imports_wildcards_and_the_same_package:
        [
            "k/App.java" = "package k;\nimport java.util.List;\nimport k.heat.*;\nimport static k.util.Cones.six;\nimport k.util.Rack.Shelf;\n\
                class App { Oven oven; Peak peak; List<String> log; }",
            "k/Oven.java" = "package k; class Oven {}",
            "k/List.java" = "package k; class List {}",
            "k/heat/Oven.java" = "package k.heat; public class Oven {}",
            "k/heat/Peak.java" = "package k.heat; public record Peak(int at) {}",
            "k/heat/Cool.java" = "package k.heat; public class Cool {}",
            "k/util/Cones.java" = "package k.util; public enum Cones {}",
            "k/util/Rack.java" = "package k.util; public @interface Rack { class Shelf {} }",
        ]
        => ["k/App.java -> k/Oven.java", "k/App.java -> k/heat/Peak.java", "k/App.java -> k/util/Cones.java", "k/App.java -> k/util/Rack.java"];

    the_package_is_what_the_file_declares:
        [
            "A.java" = "package a; class A { Object o = new b.c.B.Inner(); Second s; Far f; lower l; }",
            "x/B.java" = "package b.c; public class B {}",
            "b/c/B.java" = "package other; public class B {}",
            "Two.java" = "package a; class Two {} class Second {}",
            "y/Far.java" = "package a; class Far {}",
            "lower.java" = "package a; class lower {}",
        ]
        => ["A.java -> Two.java", "A.java -> lower.java", "A.java -> x/B.java", "A.java -> y/Far.java"];

    own_names_members_strings_and_comments_are_no_uses:
        [
            "A.java" = "class A<T> { class N {} N n; T t; <U extends T> U f() { x.B(); B(); String s = \"B\" + \"\"\"\n\"B\\\"\"\" B\"\"\"; /* B */ } }",
            "B.java" = "class B {}",
            "N.java" = "class N {}",
            "T.java" = "class T {}",
            "U.java" = "class U {}",
        ]
        => [];

    tests_see_main_and_not_the_other_way:
        [
            "src/main/java/k/A.java" = "package k; class A { Fake f; }",
            "src/test/java/k/Fake.java" = "package k; class Fake { A a; }",
        ]
        => ["src/test/java/k/Fake.java -> src/main/java/k/A.java"];

    of_namesakes_the_own_module_wins_and_then_a_dependency:
        [
            "app/pom.xml" = "<project><dependencies><dependency><artifactId>core</artifactId></dependency></dependencies></project>",
            "app/src/main/java/k/App.java" = "package k; class App { A a; B b; }",
            "app/src/main/java/k/A.java" = "package k; class A {}",
            "one/pom.xml" = "<project><artifactId>core</artifactId></project>",
            "one/src/main/java/k/A.java" = "package k; class A {}",
            "one/src/main/java/k/B.java" = "package k; class B {}",
            "two/build.gradle" = "",
            "two/src/main/java/k/B.java" = "package k; class B {}",
            "web/build.gradle" = "dependencies { implementation project(':two') }",
            "web/src/main/java/w/Web.java" = "package w; import k.B; class Web {}",
        ]
        => [
            "app/src/main/java/k/App.java -> app/src/main/java/k/A.java",
            "app/src/main/java/k/App.java -> one/src/main/java/k/B.java",
            "web/src/main/java/w/Web.java -> two/src/main/java/k/B.java",
        ];

    an_import_from_a_package_of_the_workspace_must_exist:
        [
            "k/A.java" = "package k; import k.p.Gone; import org.junit.Test; class A {}",
            "k/B.java" = "package k; import k.gone.*; class B {}",
            "k/C.java" = "package k; import k.q.InKotlin; class C {}",
            "k/p/P.java" = "package k.p; class P {}",
            "k/q/Any.kt" = "",
        ]
        => ["k/A.java: missing", "k/B.java: missing", "k/C.java: unchecked"];

    a_generator_excuses_only_what_it_can_make:
        [
            "a/build.gradle" = "plugins { id 'com.android.application' }",
            "a/a/A.java" = "package a; import a.R; class A {}",
            "a/a/B.java" = "package a; import a.Gone; class B {}",
            "b/pom.xml" = "<project><plugin>protobuf-maven-plugin</plugin></project>",
            "b/b/B.java" = "package b; import b.proto.Order; class B {}",
        ]
        => ["a/a/A.java: unchecked", "a/a/B.java: missing", "b/b/B.java: unchecked"];

    a_library_can_share_a_package:
        [
            "build.gradle" = "dependencies { api \"org.lib:base:$version\" }",
            "src/main/java/org/lib/A.java" = "package org.lib; import org.lib.Base; class A {}",
            "src/main/java/org/lib/B.java" = "package org.lib; import org.lib.more.More; class B {}",
            "src/test/java/net/x/C.java" = "package net.x; import net.x.Hidden; class C {}",
        ]
        => ["src/main/java/org/lib/A.java: unchecked"];

    half_typed_code_hides_nothing_else:
        [
            "pom.xml" = "<project><dependencies>",
            "A.java" = "package k;\nimport k.\nimport q.Q;\nclass A { void f( { \"open\nclass Later { B b; }",
            "B.java" = "package k; class B { Later l; }",
            "Q.java" = "package q; public class Q {}",
        ]
        => ["A.java -> B.java", "A.java -> Q.java", "B.java -> A.java"];
}
