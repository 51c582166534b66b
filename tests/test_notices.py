"""The licence notices that a frozen build carries."""

import re
import subprocess
import sys
from importlib import metadata


def test_every_dependency_has_its_notice(pytestconfig, tmp_path):
    script, path = pytestconfig.rootpath / "packaging" / "notices.py", tmp_path / "notices.txt"
    subprocess.run([sys.executable, script, path], check=True)
    parts = path.read_text(encoding="utf-8").split("=" * 79 + "\n")[1:]
    notices = {part.partition(" ")[0]: part for part in parts}
    for requirement in metadata.requires("corpus-explorer"):
        if "extra ==" not in requirement:
            name = metadata.distribution(re.split(r"[^\w.-]", requirement)[0]).name
            assert re.search(r"(?m)^(License|--- )", notices[name]), name
    assert "ThirdPartyNotices.txt" in notices["onnxruntime"]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices["Qt"]
