use crate::check;

#[test]
fn a_page_mentions_what_it_names_beyond_doubt() {
    check(&[
        ("kiln/__init__.py", "from .oven import Oven"),
        ("kiln/oven.py", "class Base:\n    def warm_up(self): ...\nclass Oven(Base):\n    def run(self): ...\ndef shut_down(): ...\ndef fire(): ..."),
        ("kiln/other.py", "def shut_down(): ...\ndef get_all(): ..."),
        ("a.md", "
`«Oven=Oven»`, `Oven.«run=Oven.run»`, `Oven.«warm_up=Base.warm_up»`, `«fire=fire»()`, `other.«shut_down=kiln/other.py#shut_down»`.
Not `«fire=none»`, `«shut_down=none»` or `requests.«get_all=none»`. See [`run`][kiln.Oven.«run=Oven.run»].

::: kiln.oven.«fire=fire»

```python
`«Oven=none»`
```

```{eval-rst}
.. currentmodule:: kiln.oven
.. autofunction:: «shut_down=kiln/oven.py#shut_down»
.. autoclass:: «Oven=Oven»

   .. automethod:: «run=Oven.run»

:meth:`~kiln.Oven.«warm_up=Base.warm_up»`, :func:`it <«fire=fire»>`, :ref:`«Oven=none»`, :func:`os.«get_all=none»`
```
"),
    ]);
}
