use crate::check;

const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = \"kiln\"\nedition = \"2024\"");
const SHOP: (&str, &str) = (
    "src/shop.rs",
    "
pub trait Priced { fn price(&self) -> u32; fn tax(&self) -> u32 { self.price() } }
#[derive(Clone, Default)]
pub struct Item { pub len: usize }
impl Item { pub fn new() -> Self { Self { len: 0 } } pub fn len(&self) -> usize { self.len } }
impl Priced for Item { fn price(&self) -> u32 { 1 } }
pub enum Slot<T> { Empty, Full(T), Named { item: T } }
",
);

#[test]
fn paths_go_through_modules_and_crates() {
    check(&[
        MANIFEST,
        (
            "src/lib.rs",
            "mod a;\npub use a::b::{self, fire as burn};\nmacro_rules! twice { () => { $crate::«burn=fire»() } }\nfn top() { «twice=twice»!() }",
        ),
        (
            "src/a.rs",
            "pub mod b;\nfn cool() {}\nmod tests { use super::*; fn run() { «cool=cool»(); b::«fire=fire»(); crate::«top=top»() } }",
        ),
        (
            "src/a/b.rs",
            "pub fn fire() { super::«cool=cool»(); std::process::«abort=external»(); other::«go=external»() }",
        ),
        (
            "tests/it.rs",
            "use kiln::«burn=fire»;\nfn run(cool: fn()) { «burn=src/a/b.rs#fire»(); kiln::b::«fire=fire»(); «cool=none»() }",
        ),
    ]);
}

#[test]
fn receivers_have_types() {
    check(&[MANIFEST, SHOP, ("src/lib.rs", "
mod shop;
use shop::{Item, Priced, Slot};
use std::{collections::HashMap, ops::Deref, sync::{Arc, Mutex}};
struct Wrapped(Item);
impl Deref for Wrapped { type Target = Item; fn deref(&self) -> &Item { &self.0 } }
fn load() -> std::io::Result<Vec<Item>> { todo!() }
fn run<P: Priced>(a: P, b: Box<dyn Priced>, c: Arc<Mutex<Item>>, d: HashMap<u8, Slot<Item>>, e: Wrapped) -> Option<()> {
    a.«price=Priced.price»(); b.«price=Priced.price»(); c.lock().unwrap().«price=Item.price»();
    e.«tax=Priced.tax»(); e.0.«len=Item.len~2»(); e.«len=Item.len»;
    let item = Item::«new=Item.new»();
    let item = vec![item.«clone=external»()];
    item.«len=external»(); item[0].«price=Item.price»(); Item::default().«tax=Priced.tax»();
    let all: Vec<_> = load().ok()?.into_iter().filter(|it| it.«tax=Priced.tax»() > 0).collect();
    for (_, it) in all.iter().enumerate() { it.«price=Item.price»(); }
    match d.get(&0)? {
        Slot::«Full=Slot.Full»(item) | Slot::Named { item } => item.«price=Item.price»(),
        Slot::Empty => other::make().«price=unresolved»(),
    };
    assert_eq!(Item { «len=Item.len»: 1 }.«price=Item.price»(), 1);
    assert!(matches!(e.«tax=Priced.tax»(), 1 | 2 if true));
    None
}
")]);
}

#[test]
fn traits_reach_other_types() {
    check(&[MANIFEST, SHOP, ("src/lib.rs", "
mod shop;
use shop::{Item, Priced};
trait Shout { fn shout(&self) {} }
impl Shout for str {}
trait Doubled { fn doubled(&self) {} }
impl<T: Priced> Doubled for T {}
mod fire { pub fn fire() {} }
use fire::fire;
impl From<Item> for std::io::Error { fn from(_: Item) -> Self { «fire=fire.fire»(); Self::«from=?Error.from»(1) } }
template! { trait Marked { @section fn mark(&self); } }
fn marked(it: impl Marked) { it.«mark=Marked.mark»() }
struct Items;
impl Iterator for Items { type Item = Item; fn next(&mut self) -> Option<Self::Item> { None } }
#[cfg(unix)] fn open() {}
#[cfg(windows)] fn open() {}
/// See [`Item::«new=Item.new»`].
fn run() {
    \"a\".«shout=Shout.shout»(); Item::new().«doubled=?Doubled.doubled»(); «open=?open|open~2»();
    for item in Items { item.«price=Item.price»(); }
    Items.«next=Items.next»().unwrap().«price=Item.price»();
}
")]);
}
