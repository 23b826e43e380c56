use aeromd_core::{Position, Task};

use crate::{check, graph, inventory};

const HEADER: (&str, &str) = (
    "kiln.h",
    "#ifndef KILN_H\n#define KILN_H\n#define HOT(k) («peak=peak»(k) > 9)\ntypedef struct kiln kiln;\n\
     struct kiln { void (*done)(kiln *); struct kiln *next; };\nAPI int peak(kiln *k) PURE;\n\
     #ifdef WIN\n#define OPEN() 1\n#else\n#define OPEN() 2\n#endif\n#endif\n",
);

#[test]
fn a_name_means_what_the_included_files_declare() {
    check(&[
        HEADER,
        (
            "kiln.c",
            "#include \"kiln.h\"\nstatic void cool(void) {}\nint peak(kiln *k) { «cool=kiln.c#cool»(); return 1; }\n",
        ),
        (
            "main.c",
            "#include \"kiln.h\"\nstatic void cool(void) {}\nint main(void) {\nkiln all[] = { { .«next=kiln.next» = 0 } }, *k = all;\n\
             «cool=main.c#cool»(); «peak=kiln.h#peak»(k); «HOT=HOT»(k); «OPEN=?OPEN|OPEN~2»(); «puts=external»(\"\");\n\
             EACH(k, all) { k->next[0].«done=kiln.done»(k); }\n}\n",
        ),
    ]);
}

#[test]
fn classes_namespaces_and_smart_pointers_are_followed() {
    check(&[
        (
            "db.h",
            "namespace db { namespace log { struct Writer { void Add(); }; }\nclass API Base { public: virtual void Run() = 0; };\n\
             class Table : public Base { public: Table(int n); void Run() override; enum Mode { kOn };\n\
             private: struct Rep; Rep *const rep_ GUARDED_BY(lock_); int n; }; }\n",
        ),
        (
            "db.cc",
            "#include \"db.h\"\nnamespace db {\nstruct Table::Rep { std::unique_ptr<log::Writer> out; std::map<int, Base *> all; };\n\
             Table::Table(int n) : «n=Table.n»(n) {}\nvoid «Table=db.h#Table»::Run() {\nrep_->out->«Add=Writer.Add»(); rep_->out.«reset=external»();\n\
             for (auto &[key, base] : rep_->all) base->«Run=Base.Run»();\n(new «Table=Table»(Mode::«kOn=Table.kOn»))->«Run=db.h#Table.Run»();\n}\n\
             template <class T> void Go(T t) { t.«Run=unresolved»(); }\nTEST_F(Table, Runs) { «Run=db.h#Table.Run»(); }\n}\n",
        ),
    ]);
}

#[test]
fn a_prototype_and_its_definition_are_one_symbol() {
    let header = (HEADER.0, crate::unmark(HEADER.1).0);
    let graph = graph(&[
        (header.0, &header.1),
        (
            "kiln.c",
            "#include \"kiln.h\"\nstatic int low(void) { return 0; }\nint peak(kiln *k) { return low(); }\n",
        ),
        ("main.c", "#include \"kiln.h\"\nint main(void) { return peak(0); }\n"),
        ("other.c", "static int peak(void) { return 0; }\n"),
    ]);
    let task = Task::default();
    let paths =
        |all: &[aeromd_symbols::Symbol]| Vec::from_iter(all.iter().map(|it| it.path.to_string()));
    assert_eq!(paths(&graph.only("kiln.c#peak", &task).unwrap()), ["kiln.c", "kiln.h"]);
    assert_eq!(graph.call_path("main", "low", 3, &task).unwrap().sites.len(), 2);
    let main = graph.snapshot().path("main.c").unwrap();
    assert_eq!(
        paths(&graph.definition(&main, Position::new(1, 25), &task).unwrap().symbols),
        ["kiln.h", "kiln.c"]
    );
}

#[test]
fn loops_deep_conditions_and_tables_end() {
    let nested = format!(
        "{}int deep(void);\n{}",
        "#if A\n".repeat(10_000),
        "#else\n#endif\n".repeat(10_000)
    );
    let table = format!("int table[] = {{ {} }};", "0x1f,".repeat(200_000));
    let found = inventory(&graph(&[
        ("a.h", "#include \"b.h\"\nint a(void);\n"),
        ("b.h", "#include \"a.h\"\n#include \"b.h\"\n#define b() b() a()\n"),
        ("deep.h", &nested),
        ("table.c", &table),
        ("broken.c", "int before(void) { return 1; }\nint ) ( {{ \"\nint after(void);"),
        ("a.cs", &format!("class A {{ string s = {}; }}", "$\"{".repeat(400))),
    ]));
    let names = Vec::from_iter(found.symbols.iter().map(|it| &*it.name));
    assert!(["a", "b", "before", "deep"].iter().all(|it| names.contains(it)), "{names:?}");
    assert!(found.coverage.skipped().any(|it| it.path == *"broken.c"));
}
