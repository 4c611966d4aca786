"""The first run says that it compiles, and the cache works where the package is read-only."""

import os
import subprocess
import sys

SCRIPT = """
from wordkin.commands.output import announce_compiling
from wordkin.core.jit import kernel

@kernel
def double(x):
    return 2 * x

announce_compiling()
print(double(21))
"""


def run(tmp_path, home):
    (script := tmp_path / "script.py").exists() or script.write_text(SCRIPT)
    (tmp_path / "__pycache__").touch()  # a file in its place stops even root from caching here
    environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    assert done.stdout == "42\n", done.stderr
    return done.stderr


def test_a_read_only_install_compiles_once(tmp_path):
    assert "Compiling" in run(tmp_path, tmp_path / "home")
    assert run(tmp_path, tmp_path / "home") == ""


def test_it_works_with_nowhere_to_cache(tmp_path):
    assert "Compiling" in run(tmp_path, tmp_path / "script.py")
