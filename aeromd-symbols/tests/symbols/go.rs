use aeromd_core::Task;

use crate::{check, graph};

#[test]
fn names_come_from_the_package_and_its_imports() {
    check(&[
        ("go.mod", "module k"),
        (
            "a.go",
            "package k\nimport (\"fmt\"; \"k/fire\"; . \"k/dot\")\n// See [«Dot=Dot»] and [flame.«Oven=Oven»].\n\
             func f(flame *flame.«Oven=Oven») {\nflame.«Heat=Oven.Heat»()\n«beside=beside»(); «Dot=Dot»(); fmt.«Println=external»()\n\
             «open=?o_linux.go#open|o_plan9.go#open»()\n}\n",
        ),
        ("b.go", "package k\nfunc beside() {}\n"),
        ("o_linux.go", "package k\nfunc open() {}\n"),
        ("o_plan9.go", "package k\nfunc open() {}\n"),
        ("dot/d.go", "package dot\nfunc Dot() {}\n"),
        ("fire/oven.go", "package flame\ntype Oven struct{}\n"),
        ("fire/heat.go", "package flame\nfunc (o *Oven) Heat() {}\n"),
    ]);
}

#[test]
fn types_follow_embedding_results_switches_and_generics() {
    check(&[(
        "a.go",
        "package k\ntype Base struct{ size int }\nfunc (Base) Run() {}\ntype Job struct{ *Base; next *Job }\n\
         type Jobs []Job\ntype Stack[T any] struct{}\nfunc (s *Stack[E]) Pop() E\nfunc two() (int, *Job)\nfunc First[T any](all []T) T\n\
         func f(x any, all Jobs, byName map[string]Job, s Stack[Job], c chan Job) {\n\
         _, j := two()\nj.«next=Job.next».«Run=Base.Run»()\n\
         switch v := x.(type) {\ncase *Job:\nv.«Run=Base.Run»()\n}\n\
         for _, j := range all { j.«Run=Base.Run»() }\nif j, ok := byName[\"\"]; ok { j.«Run=Base.Run»() }\n\
         s.Pop().«Run=Base.Run»()\nFirst(all).«Run=Base.Run»()\n(<-c).«Run=Base.Run»()\n\
         _ = []Base{{«size=Base.size»: 1}}\n}\n",
    )]);
}

#[test]
fn the_member_that_is_embedded_least_deeply_wins() {
    check(&[
        (
            "a.go",
            "package k\ntype Deep struct{}\ntype Mid struct{ Deep }\ntype Near struct{}\ntype Top struct{ Mid; Near }\n",
        ),
        (
            "b.go",
            "package k\nfunc (Deep) Run()\nfunc (Near) Run()\nfunc (Deep) Own()\nfunc (Top) Own()\nfunc f(t Top) { t.«Run=Near.Run»(); t.«Own=Top.Own»() }\n",
        ),
    ]);
}

#[test]
fn a_type_implements_the_interfaces_whose_methods_it_has() {
    let graph = graph(&[(
        "a.go",
        "package k\ntype Shape interface { Area() int; Name() string }\ntype Named struct{}\nfunc (Named) Name() string\n\
         type Square struct{ Named }\nfunc (Square) Area() int\ntype Other struct{ Named }\nfunc (Other) Area() string\n",
    )]);
    for (subject, expected) in [
        ("Shape", "a.go#Square"),
        ("Shape.Area", "a.go#Square.Area"),
        ("Shape.Name", "a.go#Named.Name"),
    ] {
        let found = graph.implementations(subject, &Task::default()).unwrap().symbols;
        assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.id)), [expected]);
    }
}
