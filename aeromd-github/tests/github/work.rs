use std::sync::Arc;

use aeromd_core::Task;
use aeromd_github::work::{Document, WorkError};
use aeromd_github::{Capture, ItemFilter};
use serde_json::{Value, from_value, json};

use crate::fake::{Fake, TOKEN, reply, sample};
use crate::{connect, shop};

fn document(mut json: Value) -> Document {
    json["version"] = 1.into();
    json["repositories"] = json!(["acme/shop", "acme/web"]);
    Document::parse(&json.to_string()).unwrap()
}

#[test]
fn a_refresh_fills_the_cards_and_a_failure_loses_nothing() {
    let fake = Fake::start(|asked, _| {
        Some(if asked.body["variables"]["name"] == "shop" {
            reply(200, "", &sample("graphql"))
        } else {
            reply(500, "", &json!({}))
        })
    });
    let mut work = document(json!({
        "ticketPrefixes": [{"prefix": "SHOP", "url": "https://t.test/{key}"}],
        "links": [{"from": "acme/shop#2", "kind": "chat", "to": "https://c.test/1"}],
        "snapshots": {"acme/web": {"repository": "acme/web", "source": "x", "fetchedAt": "2026-01-01", "items": []}},
    }));
    let all = work.repositories_in(None).unwrap().to_vec();
    let failures = work
        .refresh(&connect(&fake, TOKEN, &Arc::default()), &all, ItemFilter::Open, &Task::default())
        .unwrap();
    assert_eq!(
        (failures.len(), work.captures().map(|it| &*it.source).collect::<Vec<_>>()),
        (1, vec!["graphql", "x"])
    );

    let context = work.context(&shop().item(1)).unwrap();
    assert_eq!(
        (context.item.attention, context.pull_requests[0].head),
        (Some("checks failed"), Some("aaaa"))
    );
    assert_eq!((&*context.tickets[0].url, context.links.len()), ("https://t.test/SHOP-7", 1));
    assert!(
        work.table(&all).contains(r"| issue | Tax is \| \<b\>wrong\</b\>; SHOP-7 | open | bug |")
    );

    work.update(
        from_value(json!({"estimates": [{"item": "acme/shop#1", "days": 1}]})).unwrap(),
        &Default::default(),
    )
    .unwrap();
    let chart = work.schedule("2026-01-05".parse().unwrap()).to_mermaid();
    assert!(chart.ends_with("  #35;1 Tax is #124; #60;b#62;wrong#60;/b#62;#59; SHOP-7 in shop :2026-01-05, 2026-01-05\n"), "{chart}");
}

#[test]
fn unknown_fields_survive_and_a_newer_format_is_refused() {
    let snapshot = json!({"repository": "acme/web", "source": "x", "fetchedAt": "2026-01-01", "items": [], "mine": 3});
    let mut work = document(
        json!({"mine": [1], "groups": [{"name": "g", "repositories": ["acme/shop"], "mine": 2}], "snapshots": {"acme/web": snapshot}}),
    );
    let set = json!({"groups": [{"name": "g", "repositories": ["acme/web"]}, {"name": "h", "repositories": ["acme/web"]}]});
    work.update(
        from_value(set).unwrap(),
        &from_value(json!({"repositories": ["acme/shop"]})).unwrap(),
    )
    .unwrap();
    let saved: Value = serde_json::from_str(&work.to_text()).unwrap();
    assert_eq!((&saved["mine"], &saved["snapshots"]["acme/web"]), (&json!([1]), &snapshot));
    assert_eq!(saved["groups"][0], json!({"name": "g", "repositories": ["acme/web"], "mine": 2}));
    assert!(matches!(
        Document::parse(r#"{"version": 2, "repositories": 7}"#),
        Err(WorkError::Newer(2))
    ));
    assert!(matches!(Document::parse(r#"{"version": 1,"#), Err(WorkError::Damaged(_))));
}

#[test]
fn invalid_changes_and_imports_leave_the_document_as_it_was() {
    let capture = |change: Value| {
        let mut json = json!({"repository": "acme/shop", "source": "an agent", "fetchedAt": "2026-02-01T00:00:00Z", "items": []});
        json.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        from_value(json).unwrap()
    };
    let issues = |numbers: Vec<u64>| json!({"items": numbers.iter().map(|it| json!({"number": it, "kind": "issue", "title": "", "state": "open"})).collect::<Value>()});
    let mut work = document(json!({}));
    work.import(capture(issues((1..=50).collect()))).unwrap();
    let before = work.clone();
    for change in [
        json!({"repository": "a/b"}),
        json!({"source": ""}),
        json!({"fetchedAt": "2026-01-01"}),
        issues(vec![1, 1]),
        issues((1..=51).collect()),
    ] {
        work.import(capture(change)).unwrap_err();
    }
    for set in [
        json!({"repos": []}),
        json!({"groups": [{"name": "g", "repositories": ["a/b"]}]}),
        json!({"estimates": [{"item": "acme/shop#1", "days": 0}]}),
        json!({"links": [{"from": "acme/shop#1", "kind": "chat", "to": "javascript:alert(1)"}]}),
        json!({"links": [{"from": "acme/shop#1", "kind": "blocks", "to": "2"}]}),
    ] {
        work.update(from_value(set).unwrap(), &Default::default()).unwrap_err();
    }
    assert_eq!(work, before);
}

#[test]
fn the_schedule_counts_working_days_and_reports_cycles() {
    let blocks = |from: u8, to: u8| json!({"from": format!("acme/shop#{from}"), "kind": "blocks", "to": format!("acme/shop#{to}")});
    let work = document(json!({
        "schedule": {"start": "2026-01-03", "sprintDays": 5},
        "estimates": [{"item": "acme/shop#1", "days": 5.5}, {"item": "acme/shop#3", "days": 1, "sprint": 3}, {"item": "acme/shop#4", "days": 2, "start": "2026-01-09"}],
        "links": [blocks(1, 2), blocks(5, 6), blocks(6, 5), blocks(6, 7)],
    }));
    let schedule = work.schedule("2030-01-01".parse().unwrap());
    let tasks: Vec<_> = schedule
        .tasks
        .iter()
        .map(|it| format!("{} {} {} {}", it.item.number, it.start, it.end, it.sprint))
        .collect();
    assert_eq!(
        tasks,
        [
            "1 2026-01-05 2026-01-12 1",
            "4 2026-01-09 2026-01-12 1",
            "2 2026-01-13 2026-01-13 2",
            "3 2026-01-19 2026-01-19 3"
        ]
    );
    assert_eq!(
        (schedule.cycles, schedule.stuck),
        (vec![vec![shop().item(5), shop().item(6)]], vec![shop().item(7)])
    );
}

#[test]
fn a_fault_is_reported_on_its_line() {
    let text = "{\"version\": 1,\n\"schedule\": {\"start\": \"5 Jan\"},\n\"links\": []\n}";
    let message = Document::parse(text).unwrap_err().to_string();
    assert!(message.contains("`5 Jan`") && message.contains("at line 2 "), "{message}");
}

/// A pull request that closes an issue, which blocks one in another repository.
fn planned() -> Document {
    let items = json!([
        {"number": 1, "kind": "issue", "title": "Tax <b>", "state": "open"},
        {"number": 2, "kind": "pull-request", "title": "Mend", "state": "open", "head": "bb", "base": "aa",
         "links": [{"item": "acme/shop#1", "relation": "closes"}]},
    ]);
    let snapshot = json!({"repository": "acme/shop", "source": "x", "fetchedAt": "2026-01-01", "complete": true, "items": items});
    document(json!({
        "snapshots": {"acme/shop": snapshot},
        "schedule": {"start": "2026-01-05"},
        "links": [{"from": "acme/shop#1", "kind": "blocks", "to": "acme/web#5"}],
        "estimates": [{"item": "acme/shop#1", "days": 2.5}, {"item": "acme/shop#99", "days": 1}],
    }))
}

#[test]
fn a_card_has_its_estimate_and_each_relation_from_its_own_end() {
    let work = planned();
    let table = work.table(&[shop()]);
    assert!(table.contains(r"| closed-by: acme/shop\#2, blocks: acme/web\#5 | 2.5 |"), "{table}");
    assert!(table.contains(r"| closes: acme/shop\#1 |  |"), "{table}");
    assert_eq!(work.review_target(&shop().item(2)).unwrap().range.unwrap(), "aa..bb");
    let warnings = work.warnings();
    assert!(warnings[0].starts_with("`acme/shop#99`") && warnings[0].contains("does not exist"));
}

#[test]
fn the_chart_has_arrows_and_no_length_for_what_has_no_estimate() {
    let schedule = planned().schedule("2026-01-01".parse().unwrap());
    let svg = schedule.to_svg();
    let count = |class| svg.matches(&format!("class=\"{class}\"")).count();
    assert_eq!((["bar", "open", "arrow"].map(count), svg.contains("<b>")), ([2, 1, 1], false));

    let web = schedule.within(&["acme/web".parse().unwrap()]);
    let expected =
        "#35;5  in web #40;no estimate#59; after acme/shop#35;1#41; :milestone, 2026-01-08, 0d\n";
    assert!(web.tasks.len() == 1 && web.to_mermaid().ends_with(expected), "{}", web.to_mermaid());
}

#[test]
fn an_import_refuses_an_unknown_field_that_a_stored_snapshot_keeps() {
    let item =
        json!({"number": 2, "kind": "pull-request", "title": "", "state": "OPEN", "headSha": "bb"});
    let snapshot = json!({"repository": "acme/shop", "source": "x", "fetchedAt": "2026-01-01", "items": [item]});
    let fault = Capture::from_import(&snapshot).unwrap_err();
    assert!(fault.contains("`headSha`") && fault.ends_with("`head`"), "{fault}");
    assert!(document(json!({"snapshots": {"acme/shop": snapshot}})).to_text().contains("headSha"));
}
