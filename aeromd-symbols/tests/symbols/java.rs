use aeromd_core::Task;

use crate::{check, graph};

#[test]
fn names_come_from_classes_imports_and_the_package() {
    check(&[
        (
            "k/A.java",
            "package k;\nimport q.*;\nimport static q.Util.«make=Util.make»;\nimport java.io.File;\n\
             /** {@link Base#«run=Base.run»} */\nclass A extends «Base=Base» {\n\
             class Inner { void f(int run, File file, Mode mode) {\n«run=Base.run»(); «peer=Base.peer».«run=Base.run»(); «Part=Base.Part» part;\n\
             «make=Util.make»().«run=Base.run»(); q.«Util=Util».make(); file.«delete=external»();\nswitch (mode) { case «ON=Mode.ON»: }\n} }\n}\n",
        ),
        (
            "k/Base.java",
            "package k;\npublic class Base { Base peer; void run() {} class Part {} }\nenum Mode { ON }\n",
        ),
        (
            "q/Util.java",
            "package q;\npublic class Util { static k.Base make() { return null; } }\n",
        ),
    ]);
}

#[test]
fn types_follow_generics_lambdas_records_and_overloads() {
    check(&[(
        "A.java",
        "import java.util.*;\nclass Job { void run() {} void put(int n) {} private void add(int n) {} }\nclass Big extends Job { void put(String s) {} void add(Object o) {} }\n\
         record Pair(Job job) {}\ninterface Visitor<T> { void visit(T value); }\n\
         class A { <T> T get(Class<T> c) { return null; } Pair get(String s) { return null; } void each(Visitor<Job> v) {}\n\
         void f(List<Job> all, Map<String, Job[]> byName, Object o, Big big) {\n\
         all.get(0).«run=Job.run»(); byName.get(\"\")[0].«run=Job.run»(); for (var it : all) it.«run=Job.run»();\n\
         all.stream().map(it -> new Pair(it)).forEach(it -> it.job().«run=Job.run»()); all.forEach(Job::«run=Job.run»);\n\
         each(it -> it.«run=Job.run»()); get(Job.class).«run=Job.run»(); get(\"\").job().«run=Job.run»();\n\
         if (o instanceof Job job) job.«run=Job.run»(); new «Job=Job»() { void g() { «run=Job.run»(); } };\n\
         big.«add=Big.add»(1); big.«put=Job.put»(1); big.«put=Big.put»(\"\");\n} }\n",
    )]);
}

#[test]
fn a_base_from_outside_can_have_the_overload() {
    check(&[(
        "A.java",
        "class A extends Logger { void log(int n, Object... rest) {} void log(String s) {}\n\
         void f() { «log=A.log~2»(\"\"); «log=?A.log»(1, 2); «log=external»(); } }\n",
    )]);
}

#[test]
fn only_the_same_parameters_override() {
    let graph = graph(&[(
        "A.java",
        "interface I<T> { void f(T t, int n); }\nclass A implements I<String> { public void f(String s, int n) {} }\n\
         abstract class B implements I<String> { void f(String s, long n) {} }\n",
    )]);
    let found = graph.implementations("I.f", &Task::default()).unwrap().symbols;
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.id)), ["A.java#A.f"]);
}
