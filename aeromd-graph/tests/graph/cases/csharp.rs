cases! {
    a_name_leads_to_its_type_in_a_project_that_is_referred_to:
        [
            "Directory.Build.props" = "<Project><ItemGroup><Using Include='Kiln.Heat'/></ItemGroup></Project>",
            "App/App.csproj" = "<Project><ItemGroup><ProjectReference Include='$(Root)\\Lib.csproj'/></ItemGroup></Project>",
            "App/A.cs" = "namespace Kiln.App; class A { Oven oven; int Rack { get; } string s = $\"{Cone.Six} \\\"Shelf\"; void F() => oven.Fire(); }",
            "Lib/Lib.csproj" = "<Project/>",
            "Lib/Oven.cs" = "namespace Kiln.Heat { class Oven {} }",
            "Lib/More.cs" = "namespace Kiln; static class More { static void Fire<T>(this T oven) {} }",
            "Lib/Cone.cs" = "namespace Kiln; enum Cone { Six }",
            "Lib/Rack.cs" = "namespace Kiln; class Rack {} class Shelf {}",
            "Other/Other.csproj" = "<Project/>",
            "Other/Oven.cs" = "namespace Kiln.Heat; class Oven { Cone cone; }",
        ]
        => ["App/A.cs -> Lib/Cone.cs", "App/A.cs -> Lib/More.cs", "App/A.cs -> Lib/Oven.cs"];

    the_parts_of_a_type_refer_to_one_another:
        ["A.cs" = "partial class Job {}", "B.cs" = "partial class Job {}"]
        => ["A.cs -> B.cs", "B.cs -> A.cs"];
}
