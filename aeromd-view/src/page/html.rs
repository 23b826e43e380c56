//! Puts the viewer's files and its data into one HTML text.

const PAGE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");

macro_rules! modules {
    ($($name:literal),* $(,)?) => { [$(include_str!(concat!("../../viewer/", $name, ".js"))),*] };
}

/// Each comes after those that it needs while it loads.
const MODULES: &[&str] = &modules![
    "dom",
    "model",
    "reading",
    "state",
    "walks",
    "ranking",
    "marks",
    "shapes",
    "map",
    "diagrams",
    "scene",
    "camera",
    "geometry",
    "routes",
    "labels",
    "captions",
    "draw",
    "stage",
    "framing",
    "actions",
    "rows",
    "picker",
    "inspector",
    "liveness",
    "questions",
    "filters",
    "server",
    "host",
    "source",
    "gestures",
    "keys",
    "controls",
    "main",
];

/// The whole page around its [data](super::Viewer::data). It loads nothing from elsewhere.
pub fn html(json: &str) -> String {
    let script: String = MODULES.iter().copied().flat_map(without_imports).collect();
    // Without a `<`, no name can end the element. The data goes in last, so it is never searched.
    let data = json.replace('<', r"\u003c");
    PAGE.replace("/* style */", STYLE).replace("/* script */", &script).replace("/* data */", &data)
}

/// The modules share one inline script, where they need no imports.
fn without_imports(module: &str) -> impl Iterator<Item = &str> {
    let mut is_unfinished = false;
    module.split_inclusive('\n').filter(move |line| {
        let is_import = is_unfinished || line.starts_with("import ");
        is_unfinished = is_import && !line.trim_end().ends_with(';');
        !is_import
    })
}
