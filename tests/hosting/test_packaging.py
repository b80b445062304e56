import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.hosting.servers import CHECKOUT

RUN = "import tutorgraph.cli.main as cli; assert 'unpacked' in cli.__file__; raise SystemExit(cli.main())"


def test_the_wheel_holds_the_whole_package_and_makes_a_book(tmp_path, notes, model):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(CHECKOUT))
    with zipfile.ZipFile(next(builder.build(directory=str(tmp_path), versions=["standard"]))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        assert any(name.endswith("licenses/NOTICE") for name in wheel.namelist())
        wheel.extractall(tmp_path / "unpacked")
    files = (file for file in (CHECKOUT / "tutorgraph").rglob("*") if file.is_file() and file.suffix != ".pyc")
    assert packed == {file.relative_to(CHECKOUT).as_posix() for file in files} >= {"tutorgraph/py.typed"}

    options = ["--chapters", "1", "--depth", "brief", "--model", "scripted", "--base-url", model.url, "--yes", "--json"]
    command = [sys.executable, "-c", RUN, "book", notes, "--out", "book", *options]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "unpacked")}
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=environment)

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["status"] == "complete" and (tmp_path / "book" / "index.html").is_file()
