use crate::Repository;
use crate::manual::followed;

/// Each command must still be accepted, and end as it did. What it prints can differ.
#[test]
#[ignore = "needs the last release's manual, which `.ci/released` takes from Git"]
fn the_commands_of_the_released_manual_still_run() {
    let folder = std::path::PathBuf::from(std::env::var_os("AEROMD_RELEASED_MANUAL").unwrap());
    let page = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let (steps, mut shop) = (page("docs/first-steps.md"), Repository::new(&[]));
    followed(steps.split("\n## Find ").next().unwrap(), &mut shop);
    let mut output = followed(&page("README.md"), &mut shop) + &followed(&steps, &mut shop);
    for recipe in page("docs/recipes.md").split("\n\n## ") {
        output += &followed(&format!("{}\n", recipe.trim_end()), &mut Repository::new(&[]));
    }
    assert!(output.matches("\n$ aeromd ").count() > 20);
}
