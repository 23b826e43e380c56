cases! {
    the_most_specific_module_without_its_parents:
        [
            "run.py" = "import shop.pay.card\n",
            "shop/__init__.py" = "",
            "shop/pay/__init__.py" = "",
            "shop/pay/card.py" = "",
        ]
        => ["run.py -> shop/pay/card.py"];

    from_import_of_a_module_and_of_a_name:
        [
            "run.py" = "from shop import cart, VERSION\n",
            "shop/__init__.py" = "VERSION = 1\n",
            "shop/cart.py" = "",
        ]
        => ["run.py -> shop/__init__.py", "run.py -> shop/cart.py"];

    relative_imports:
        [
            "p/__init__.py" = "",
            "p/q/__init__.py" = "",
            "p/q/m.py" = "from . import n\nfrom ..r import f\n",
            "p/q/n.py" = "",
            "p/r.py" = "def f(): ...\n",
        ]
        => ["p/q/m.py -> p/q/n.py", "p/q/m.py -> p/r.py"];

    src_layout_imported_from_tests:
        [
            "pyproject.toml" = "",
            "src/shop/__init__.py" = "",
            "src/shop/cart.py" = "",
            "tests/test_cart.py" = "from shop.cart import x\n",
        ]
        => ["tests/test_cart.py -> src/shop/cart.py"];

    implementation_beats_stub_a_lone_stub_counts:
        [
            "shop/__init__.py" = "",
            "shop/main.py" = "from . import a, b\n",
            "shop/a.py" = "",
            "shop/a.pyi" = "",
            "shop/b.pyi" = "",
        ]
        => ["shop/main.py -> shop/a.py", "shop/main.py -> shop/b.pyi"];

    module_and_package_of_one_name_stay_ambiguous:
        ["run.py" = "import a\n", "a.py" = "", "a/__init__.py" = ""]
        => ["run.py: ambiguous"];

    a_folder_without_init:
        [
            "shop/__init__.py" = "",
            "shop/main.py" = "from shop.tools import fmt\n",
            "shop/tools/fmt.py" = "",
        ]
        => ["shop/main.py -> shop/tools/fmt.py"];

    a_standard_library_name_does_not_go_to_a_sibling:
        ["src/shop/cart.py" = "import logging\n", "src/shop/logging.py" = ""]
        => [];

    inside_a_package_an_absolute_import_skips_siblings:
        [
            "shop/__init__.py" = "",
            "shop/cart.py" = "import requests\n",
            "shop/requests.py" = "",
        ]
        => [];

    a_script_imports_the_file_beside_it:
        ["scripts/job.py" = "import util\n", "scripts/util.py" = ""]
        => ["scripts/job.py -> scripts/util.py"];

    the_importers_own_project_wins:
        [
            "a/pyproject.toml" = "",
            "a/main.py" = "import util\n",
            "a/util.py" = "",
            "b/pyproject.toml" = "",
            "b/util.py" = "",
            "top.py" = "import util\n",
        ]
        => ["a/main.py -> a/util.py", "top.py: ambiguous"];

    a_missing_relative_module_is_reported:
        ["acme/web/__init__.py" = "from .gone import x\n"]
        => ["acme/web/__init__.py: missing"];

    strings_and_comments_hold_no_imports:
        [
            "m.py" = "\"\"\"\nimport a\n\"\"\"\n# import a\nx = f\"{d[\"k\"]} import a\"\nimport b\n",
            "a.py" = "",
            "b.py" = "",
        ]
        => ["m.py -> b.py"];

    nested_one_line_and_type_checking_imports:
        [
            "m.py" = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a\ndef f():\n    import b\nif x: import c; import d\n",
            "a.py" = "",
            "b.py" = "",
            "c.py" = "",
            "d.py" = "",
        ]
        => ["m.py -> a.py", "m.py -> b.py", "m.py -> c.py", "m.py -> d.py"];

    byte_order_mark_backslash_and_crlf:
        [
            "m.py" = "\u{feff}from a \\\r\n    import x\r\nimport b\r\n",
            "a.py" = "",
            "b.py" = "",
        ]
        => ["m.py -> a.py", "m.py -> b.py"];

    tight_spelling_and_a_comment_in_brackets:
        [
            "p/__init__.py" = "",
            "p/m.py" = "from .import a\nfrom .b import*\nfrom . import (c,  # import e )\n    d as k,\n)\n",
            "p/a.py" = "",
            "p/b.py" = "",
            "p/c.py" = "",
            "p/d.py" = "",
            "p/e.py" = "",
        ]
        => ["p/m.py -> p/a.py", "p/m.py -> p/b.py", "p/m.py -> p/c.py", "p/m.py -> p/d.py"];

    a_half_typed_file_keeps_its_imports:
        ["m.py" = "import a\ndef f(:\n  x = (1,\nimport b\n", "a.py" = "", "b.py" = ""]
        => ["m.py -> a.py", "m.py -> b.py"];

    a_local_package_does_not_capture_a_standard_library_name:
        ["src/acme/json/__init__.py" = "", "src/acme/app/__init__.py" = "import json\n"]
        => [];

    setup_py_inside_a_package_is_no_manifest:
        [
            "hub/__init__.py" = "",
            "hub/setup.py" = "",
            "hub/requests.py" = "",
            "hub/a.py" = "import requests\n",
        ]
        => [];

    a_fixture_project_captures_no_name:
        [
            "app.py" = "import build\n",
            "tests/__init__.py" = "",
            "tests/fx/pyproject.toml" = "",
            "tests/fx/build.py" = "",
        ]
        => [];

    a_compiled_module_is_a_target_and_no_node:
        ["p/__init__.py" = "", "p/m.py" = "from ._fast import go\n", "p/_fast.pyx" = ""]
        => [];

    a_relative_import_cannot_leave_the_root:
        ["m.py" = "from .. import x\n"]
        => ["m.py: outside"];

    a_folder_that_holds_a_package_offers_only_its_packages:
        [
            "t.py" = "import shop, loose\n",
            "lib/shop/__init__.py" = "import loose\n",
            "lib/loose.py" = "",
        ]
        => ["lib/shop/__init__.py -> lib/loose.py", "t.py -> lib/shop/__init__.py"];

    a_name_that_a_plain_folder_lacks_is_missing:
        ["ns/m.py" = "from . import a, gone\n", "ns/a.py" = ""]
        => ["ns/m.py -> ns/a.py", "ns/m.py: missing"];

    generated_and_compiled_modules_are_no_problem:
        [
            ".gitignore" = "_version.py\ngen/\n",
            "p/__init__.py" = "from ._version import v\nfrom .gen.api import x\nfrom ._c import y\n",
            "p/_version.py" = "",
            "p/gen/api.py" = "",
            "p/_c.cpython-313-darwin.so" = "",
        ]
        => ["p/__init__.py: excluded", "p/__init__.py: excluded"];

    names_keep_their_case:
        ["m.py" = "import Util\nfrom .Util import x\n", "util.py" = ""]
        => ["m.py: missing"];

    a_script_with_the_name_of_a_library:
        ["demos/yaml.py" = "from yaml import load"]
        => ["demos/yaml.py: unchecked"];

    lazy_imports:
        ["m.py" = "lazy import a\nlazy from b import x\nlazy = 1\n", "a.py" = "", "b.py" = ""]
        => ["m.py -> a.py", "m.py -> b.py"];
}
