use crate::check;

const SHOP: (&str, &str) = (
    "shop.py",
    "
class Item:
    def price(self): ...
class Gift(Item):
    def price(self): ...
    def wrap(self): ...
class Cart:
    def add(self, item: Item) -> 'Cart': ...
",
);

#[test]
fn names_go_through_scopes_and_imports() {
    check(&[
        ("k/__init__.py", "from .core import fire as burn\nfrom .more import *\nfrom . import core"),
        ("k/core.py", "def fire(): ..."),
        ("k/more.py", "def glaze(): ..."),
        ("k/lazy/deep.py", "def cool(): ..."),
        ("use.py", "
import os, k, k.lazy.deep as deep
from k import «burn=fire», «glaze=glaze», core
def run(glaze):
    «burn=k/core.py#fire»(); k.«glaze=glaze»(); core.«fire=fire»(); k.core.«fire=fire»(); deep.«cool=cool»()
    «glaze=none»(); os.path.«join=external»(); «len=external»([]); «nowhere=unresolved»()
    return map(«run=run», [])
class Kiln:
    def burn(self):
        «burn=fire»()
"),
    ]);
}

#[test]
fn receivers_have_types() {
    check(&[SHOP, ("use.py", "
import typing as t
from contextlib import contextmanager
from shop import *
T = t.TypeVar('T', bound=Item)
class Box(t.Generic[T]):
    def get(self) -> T: ...
    def peek(self, item: T): item.«price=Item.price»()
@contextmanager
def opened() -> t.Iterator[Cart]: ...
Gifts = t.List['Gift']
def first(all: Gifts): all[0].«wrap=Gift.wrap»()
def made(): return Gift()
async def later() -> Gift: ...
async def run(a: t.Optional['Cart'], b: list[Gift], c: t.Dict[str, Box[Gift]], d: Gift | Item, e, f: t.Any):
    a.«add=Cart.add»(e).«add=Cart.add»(e)
    for gift in sorted(b, key=lambda it: it.«wrap=Gift.wrap»()): gift.«price=Gift.price»()
    [box.get().«wrap=Gift.wrap»() for _, box in c.items()]
    b[0].«wrap=Gift.wrap»(); b.«append=external»(e); d.«price=?Item.price|Gift.price»()
    e.«price=unresolved»(); f.«price=unresolved»(); t.cast(Gift, e).«wrap=Gift.wrap»()
    with opened() as cart: cart.«add=Cart.add»(e)
    made().«wrap=Gift.wrap»(); (await later()).«wrap=Gift.wrap»()
")]);
}

#[test]
fn a_variable_has_the_types_that_reach_it() {
    check(&[
        SHOP,
        (
            "use.py",
            "
from shop import Item, Gift
def run(flag, item: Item):
    it = Item()
    it.«price=Item.price»()
    if flag:
        it = Gift()
        it.«price=Gift.price»()
    it.«price=?Item.price|Gift.price»()
    it = Item()
    while flag:
        it.«price=?Item.price|Gift.price»()
        it = Gift()
    it = flag
    it.«price=unresolved»()
    if isinstance(item, Gift): item.«price=Gift.price»()
    item.«price=Item.price»()
    if not isinstance(flag, Gift): return
    flag.«wrap=Gift.wrap»()
    match item:
        case Gift(): item.«wrap=Gift.wrap»()
",
        ),
    ]);
}

#[test]
fn members_are_inherited_in_pythons_order() {
    check(&[
        SHOP,
        (
            "use.py",
            "
from outside import Base
from shop import Cart
class A:
    def go(self): ...
    @classmethod
    def make(cls): return cls()
class B(A): ...
class C(A):
    def go(self): super().«go=A.go»()
class D(B, C):
    def __init__(self): self.cart = Cart()
    @property
    def own(self): return self.«cart=D.cart»
    def run(self):
        self.«go=C.go»(); self.own.«add=Cart.add»(1); D.make().«run=D.run»()
class E(Base, A):
    def run(self): self.«go=?A.go»(); self.«other=external»()
",
        ),
    ]);
}

#[test]
fn a_parameter_uses_the_nearest_fixture() {
    check(&[
        SHOP,
        (
            "tests/conftest.py",
            "import pytest, shop\n@pytest.fixture\ndef cart():\n    yield shop.Cart()\n",
        ),
        (
            "tests/test_a.py",
            "def test_a(«cart=tests/conftest.py#cart», «tmp_path=none»): cart.«add=Cart.add»(1)",
        ),
        (
            "tests/test_b.py",
            "
import pytest
@pytest.fixture
def cart(«cart=tests/conftest.py#cart»): return cart
def test_b(«cart=tests/test_b.py#cart»): cart.«add=Cart.add»(1)
def helper(cart): cart.«add=unresolved»(1)
",
        ),
    ]);
}

#[test]
fn cells_share_their_names() {
    let cell = |source| format!(r#"{{"cell_type": "code", "source": "{source}"}}"#);
    let cells =
        [cell(r"import shop\ncart = shop.Cart()"), cell(r"%time 1\ncart.«add=Cart.add»(1)")];
    check(&[SHOP, ("a.ipynb", &format!(r#"{{"cells": [{}]}}"#, cells.join(",")))]);
}
