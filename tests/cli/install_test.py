"""`make install`, `make uninstall` and `make dist`."""

import os
import subprocess
import tarfile

from harness.support import PROJECT


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def make(binary, *arguments):
    """-o keeps make from rebuilding the program under the other tests."""
    build = os.path.relpath(binary.parent, PROJECT)
    run("make", "-C", PROJECT, f"BUILD={build}", f"MAKE=make -o program BUILD={build}", "-o", "program", *arguments)


def assert_reaches_a_prompt(prefix, folder):
    demo = prefix / "share/doc/framelet/docs/examples/demo.clj"
    output = run(prefix / "bin/framelet", "--commands", "-", demo, input="(count items)\n", cwd=folder)
    assert "dr => (count items)\n2\n" in output


def test_install_uninstall_and_package(binary, folder):
    root = folder / "a root"
    places = [f"DESTDIR={root}", "PREFIX=/opt/f"]
    make(binary, "install", *places)
    prefix = root / "opt/f"
    assert_reaches_a_prompt(prefix, folder)
    assert "\\-\\-max\\-heap" in (prefix / "share/man/man1/framelet.1").read_text()
    completion = prefix / "share/bash-completion/completions/framelet"
    assert "--max-heap" in run("bash", "-c", '. "$0"; complete -p framelet', completion)
    make(binary, "uninstall", *places)
    assert [path for path in root.rglob("*") if not path.is_dir()] == []

    make(binary, "dist", f"DIST={folder}")
    (package,) = folder.glob("framelet_*.deb")
    run("dpkg-deb", "--extract", package, folder / "extracted")
    assert_reaches_a_prompt(folder / "extracted/usr", folder)
    assert "libpcre2-16" in run("dpkg-deb", "--field", package, "Depends")

    (tarball,) = folder.glob("framelet-*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {name.split("/")[1] for name in archive.getnames()}
    assert {"Makefile", "README.md", "boot", "cli", "compiler", "debug", "lib", "packaging", "vm"} <= packed
    assert "build" not in packed
