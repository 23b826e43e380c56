//! A headless Neovim, set up as the manual says and driven by keystrokes.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Running;
use crate::Repository;

struct Neovim {
    socket: String,
    _process: Running,
    _home: Repository,
}

impl Neovim {
    fn open(repository: &Repository, file: &str) -> Self {
        let guide = include_str!("../../../../../docs/editors.md");
        let settings = guide.split("```lua").nth(1).unwrap().split("```").next().unwrap();
        let home = Repository::new(&[(
            "init.lua",
            &settings
                .replace("'aeromd', 'lsp'", &format!("'{}', 'lsp'", env!("CARGO_BIN_EXE_aeromd"))),
        )]);
        let socket = home.0.path().join("socket").display().to_string();
        let mut command = Command::new("nvim");
        command
            .args(["--headless", "-n", "-i", "NONE", "--listen", &socket, "-u"])
            .arg(home.0.path().join("init.lua"));
        command.arg(file).current_dir(repository.0.path()).env("XDG_STATE_HOME", home.0.path());
        let process = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Self { socket, _process: Running(process), _home: home }
    }

    fn remote(&self, arguments: [&str; 2]) -> String {
        let output = Command::new("nvim")
            .args(["--headless", "--server", &self.socket])
            .args(arguments)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    fn press(&self, keys: &str) {
        self.remote(["--remote-send", keys]);
    }

    fn wait_until(&self, expression: &str, expected: &str) {
        let value = || self.remote(["--remote-expr", expression]);
        let came = (0..200).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            value() == expected
        });
        assert!(came, "{expression} is {:?}, not {expected:?}", value());
    }
}

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_follows_checks_completes_and_renames() {
    let repository = Repository::new(&[
        (
            "home.md",
            "é [the cart](shop/cart.py)\n[[refunds]]\né [[guide#Set up]] [how](docs/guide.md#set-up)\n",
        ),
        ("docs/guide.md", "# Guide\n## Set up\n"),
        ("shop/cart.py", "def total(): ...\n"),
        (".git/HEAD", ""),
    ]);
    let editor = Neovim::open(&repository, "home.md");
    let problems = "luaeval('vim.iter(vim.diagnostic.get(0)):map(function(it) return it.message end):join(\"\")')";
    editor.wait_until(problems, "`refunds` does not exist");
    repository.write("docs/refunds.md", "# Refunds\n");
    editor.wait_until(&format!("'(' .. {problems} .. ')'"), "()");

    editor.press("gg0fc<C-]>");
    editor.wait_until("expand('%:.')", "shop/cart.py");

    editor.press("<C-o>Go😀 [[gui<C-x><C-o>");
    editor.wait_until("getline('$')", "😀 [[guide]]");

    editor.press("<Esc>:edit docs/guide.md<CR>");
    editor.wait_until("luaeval('#vim.lsp.get_clients({bufnr = 0})')", "1");
    editor.press("2G$:lua vim.lsp.buf.rename('Installing it')<CR>");
    editor.wait_until("getline(2)", "## Installing it");
    editor.wait_until(
        "getbufline('home.md', 3)[0]",
        "é [[guide#Installing it]] [how](docs/guide.md#installing-it)",
    );
}

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_fixes_completes_a_tag_renames_a_file_and_jumps_to_code() {
    let repository = Repository::new(&[
        ("home.md", "[[Refnuds]]\n[[Returns]]\nCall `add_item` first.\n"),
        ("Refunds.md", "#billing\n"),
        ("shop/cart.py", "import os\ndef add_item(): ...\n"),
        (".obsidian/app.json", "{}"),
    ]);
    let editor = Neovim::open(&repository, "home.md");
    editor.wait_until("luaeval('#vim.diagnostic.get(0)')", "2");
    let fix = |title: &str| {
        editor.press(&format!(":lua vim.lsp.buf.code_action({{apply = true, filter = function(it) return it.title:find('^{title}') end}})<CR>"));
    };
    editor.press("gg0");
    fix("Change");
    editor.wait_until("getline(1)", "[[Refunds]]");
    editor.press("2G0");
    fix("Create");
    editor.wait_until("getbufline('Returns.md', 1)[0]", "# Returns");

    editor.press("Go#bil<C-x><C-o>");
    editor.wait_until("getline('$')", "#billing");

    editor.press("<Esc>gg0:lua vim.lsp.buf.rename('Money back')<CR>");
    editor.wait_until("getline(1)", "[[Money back]]");
    editor.wait_until("filereadable('Money back.md') .. filereadable('Refunds.md')", "10");

    editor.press("3G0f_<C-]>");
    editor.wait_until("expand('%:.') .. ':' .. line('.')", "shop/cart.py:2");
}
