use crate::check;

const SHOP: (&str, &str) = (
    "shop.ts",
    "
export interface Priced { price(): number }
export class Item implements Priced { price() { return 1 } }
export class Gift extends Item { price() { return super.price() } wrap(): this { return this } }
export default class Cart<T extends Item = Item> {
  constructor(private items: T[]) {}
  static empty() { return new Cart<Gift>([]) }
  get first(): T | undefined { return this.items[0] }
  each(visit: (item: T) => void) {}
}
",
);

#[test]
fn names_go_through_barrels_and_packages() {
    check(&[
        ("package.json", r#"{"workspaces": ["lib"]}"#),
        ("lib/package.json", r#"{"name": "kiln", "main": "index.ts"}"#),
        ("lib/index.ts", "export * from './a'; export * as all from './a'; export { default as cool, fire as burn } from './a'"),
        ("lib/a.ts", "export function fire() {}\nexport default () => {}\nexport namespace Heat { export const peak = () => 1 }"),
        ("use.tsx", "
import { «burn=fire», cool, all, Heat } from 'kiln'
import { map } from 'lodash'
const Panel = () => null
async function run(fire: () => void) {
  «burn=lib/a.ts#fire»(); «cool=default»(); all.«fire=fire»(); Heat.«peak=Heat.peak»(); «fire=none»()
  «map=external»([], «run=run»); console.«log=external»()
  const { «fire=fire»: again } = await import('kiln')
  «again=fire»()
  return <«Panel=Panel» />
}
"),
    ]);
}

#[test]
fn common_js_and_prototypes() {
    check(&[
        ("a.js", "function fire() {}\nmodule.exports = { fire, cool() {} }"),
        ("b.js", "exports.glaze = function () {}"),
        (
            "c.js",
            "function Kiln() {}\nKiln.prototype.open = function () { this.«shut=Kiln.shut»() }\nKiln.prototype.shut = function () {}\nmodule.exports = Kiln",
        ),
        (
            "use.js",
            "
const { «fire=fire» } = require('./a'), a = require('./a'), Oven = require('./c')
«fire=fire»(); a.«cool=cool»(); require('./b').«glaze=glaze»(); new «Oven=Kiln»().«open=Kiln.open»()
class Shed { constructor() { this.kiln = new Oven() } run() { this.kiln.«shut=Kiln.shut»() } }
",
        ),
    ]);
}

#[test]
fn receivers_have_types() {
    check(&[SHOP, ("use.ts", "
import Cart, { Gift, Item, type Priced } from './shop'
declare function first<T>(list: readonly T[]): T
interface Holder<T extends { inner: unknown }> { inner: T['inner'] }
async function run(a: Promise<Gift[]>, b: Map<string, Priced>, c: Gift | Item, d: any, e: Holder<{ inner: Gift }>) {
  for (const gift of await a) gift.«wrap=Gift.wrap»().«price=Gift.price»()
  a.then((all) => all.map((it) => it.«wrap=Gift.wrap»())).then(([one]) => one.«wrap=Gift.wrap»())
  b.get('')?.«price=Priced.price»(); b.«clear=external»(); c.«price=?Item.price|Gift.price»()
  d.«price=unresolved»(); (d as Gift).«wrap=Gift.wrap»(); e.inner.«wrap=Gift.wrap»()
  first(await a).«wrap=Gift.wrap»(); Cart.«empty=Cart.empty»().first!.«wrap=Gift.wrap»()
  new Cart([new Gift()]).each((it) => it.«wrap=Gift.wrap»())
  const { first: item } = Cart.empty()
  item?.«wrap=Gift.wrap»()
  if (d instanceof Gift) d.«wrap=Gift.wrap»()
}
")]);
}

#[test]
fn types_and_values_have_their_own_names_and_overloads_are_one() {
    check(&[(
        "a.ts",
        "
interface Kiln { fire(): void }
interface Kiln { cool(): void }
declare const Kiln: { new (): Kiln }
function make(): Kiln
function make(count: number): Kiln[]
function make(count?: number): any {}
let kiln: «Kiln=Kiln|Kiln~2» = new «Kiln=Kiln~3»()
«make=make~3»().«cool=Kiln.cool»(); make(2)[0].«fire=Kiln.fire»()
class Oven { #heat() {} run() { this.«#heat=Oven.#heat»() } }
",
    )]);
}

#[test]
fn components_are_read_in_their_scripts() {
    check(&[
        SHOP,
        (
            "A.vue",
            "<template><p/></template>\n<script setup lang=\"ts\">\nimport { Gift } from './shop'\nnew Gift().«wrap=Gift.wrap»()\n</script>",
        ),
    ]);
}

#[test]
fn what_the_grammar_misreads_is_repaired_and_a_type_can_import() {
    check(&[
        SHOP,
        (
            "a.ts",
            "
declare const pick: {
  <A>(): A
  /** The same. */
  <A>(item: A): A
}
type Quoted = `\\``
declare const gift: import('./shop').«Gift=Gift»
pick(gift).«wrap=Gift.wrap»(); pick<typeof gift>().«wrap=Gift.wrap»()
",
        ),
    ]);
}

#[test]
fn this_is_what_the_caller_says_or_else_the_object() {
    check(&[
        SHOP,
        (
            "a.ts",
            "
import { Gift, Item } from './shop'
declare function on(handler: (this: Gift, item: Item) => void): void
on(function (item) { this.«wrap=Gift.wrap»(); item.«price=Item.price»() })
const plugin: { wrap(this: Gift): void } = { wrap() { this.«wrap=Gift.wrap»() } }
const plain = { wrap() { this.«wrap=plain.wrap»() } }
",
        ),
    ]);
}
