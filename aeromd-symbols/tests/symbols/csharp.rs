use aeromd_core::Task;

use crate::{check, graph};

#[test]
fn names_come_from_classes_namespaces_and_usings() {
    check(&[
        ("App/App.csproj", r#"<Project><ItemGroup><ProjectReference Include="..\Lib\Lib.csproj"/><Using Include="Kiln.Heat"/></ItemGroup></Project>"#),
        ("App/Usings.cs", "global using static Kiln.Cones;"),
        (
            "App/A.cs",
            r#"using Pot = Kiln.«Rack=Lib/B.cs#Rack»;
namespace Kiln.App;
/// <see cref="Oven.«Fire=Oven.Fire»(int)"/>
[«Audit=AuditAttribute»] class A : «Base=Base» {
  Color Color { get; }
  void F(«Oven=Oven» oven, «Rack=Lib/B.cs#Rack~2»<int> rack, «Twin=App/A.cs#Twin» twin, Pot pot) {
    «Run=Base.Run»(); oven?.«Fire=Oven.Fire»(1); «Six=Cones.Six»(); pot.«Fill=Rack.Fill»();
    System.Console.«WriteLine=external»(«Color=Color».«Red=Color.Red», «Color=A.Color».«Mix=Color.Mix»());
  }
}
class Twin {}"#,
        ),
        ("Lib/Lib.csproj", "<Project/>"),
        (
            "Lib/B.cs",
            "namespace Kiln { public class Base { protected void Run() {} } public class Rack { public void Fill() {} } public class Rack<T> {}
public static class Cones { public static void Six() {} } public class AuditAttribute {}
public class Color { public static Color Red; public Color Mix() => this; }
namespace Heat { public class Oven { public void Fire(int at) {} } } namespace App { class Twin {} } }",
        ),
        ("Other/Other.csproj", "<Project/>"),
        ("Other/C.cs", "namespace Kiln; class Base {} class C { «Oven=external» oven; }"),
    ]);
}

#[test]
fn types_follow_generics_lambdas_wrappers_and_extensions() {
    check(&[
        (
            "A.cs",
            r#"using System.Linq; using Tools;
record Order(Job First);
partial class Job { public int Count; public void Run() {} public void Put(int n) {} }
class Big : Job { public void Put(string s) {} }
class A {
  async Task F(List<Job> jobs, Dictionary<string, Big> all, Task<Job> next, object any) {
    jobs.Where(it => it.«Count=Job.Count» > 0).Select(it => new Order(«First=Order.First»: it)).First().First.«Run=Job.Run»();
    foreach (var (key, big) in all) { big.«Put=Big.Put»(key); big.«Put=Job.Put»(1); big.«Stop=Job.Stop»(); }
    if (all.TryGetValue("a", out var found)) found.«Twice=More.Twice»().«Put=Big.Put»("");
    (await next.ConfigureAwait(false)).«Run=Job.Run»(); jobs.«Count=external»(); any.«Run=unresolved»();
    Job made = new() { «Count=Job.Count» = 1 };
    if (any is Order { First: { «Count=Job.Count»: 1 } inner }) inner.«Run=Job.Run»();
  }
}"#,
        ),
        (
            "B.cs",
            "partial class Job { public void Stop() { «Run=Job.Run»(); } }
namespace Tools { static class More { public static T Twice<T>(this T job) where T : Job => job; } }
namespace Unused { static class Less { public static void Twice(this Job job) {} } }",
        ),
    ]);
}

#[test]
fn every_branch_counts() {
    check(&[(
        "A.cs",
        "class A {\n#if NET\n void Fire() {}\n#else\n void Fire() { «Cool=A.Cool»(); }\n#endif\n void Cool(\n#if NET\n int at\n#else\n «Peak=Peak» at\n#endif\n ) { «Fire=?A.Fire|A.Fire~2»(); }\n}\nclass Peak {}",
    )]);
}

#[test]
fn the_parts_of_a_type_are_one_symbol() {
    let graph = graph(&[
        ("A.cs", "partial class Job {}"),
        ("B.cs", "partial class Job {} class Big : Job {}"),
    ]);
    let found = graph.references("Job", &Task::default()).unwrap();
    assert_eq!((found.symbols.len(), found.sites.len()), (2, 1));
}
